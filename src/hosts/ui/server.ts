import { randomBytes } from "node:crypto";
import type { Annals } from "../../index.ts";
import { listen } from "../http/listen.ts";
import { uiHandler } from "./app.ts";
import type { UiSession } from "./session.ts";

const LOOPBACK = "127.0.0.1";

export interface UiServer {
  /** Holds the token in its fragment, which a browser sends to no server. */
  readonly url: string;
  close(this: void): Promise<void>;
}

export async function serveUi(
  annals: Annals,
  { port: wanted = 0, ...session }: UiSession & { readonly port?: number | undefined },
): Promise<UiServer> {
  const token = randomBytes(32).toString("base64url");
  const handler = uiHandler(annals, token, session);
  const { port, close } = await listen(handler, { host: LOOPBACK, port: wanted });
  return { url: `http://${LOOPBACK}:${port}/#token=${token}`, close: () => close({ graceMs: 0 }) };
}
