import { Hono } from "hono";
import type { Annals } from "../../index.ts";
import { reachOf, soleToken } from "../http/access.ts";
import { errorResponse, Refusal } from "../http/failures.ts";
import { engineHandler, type Handler } from "../http/handler.ts";
import { enginePath } from "../http/protocol.ts";
import { ownSiteOnly, strictHeaders, uncached } from "./guards.ts";
import { files } from "./page.generated.js";
import { SESSION_PATH, type UiSession } from "./session.ts";

/** The page, which anyone on this machine may load, and the engine, which takes the token. */
export function uiHandler(annals: Annals, token: string, session: UiSession): Handler {
  const access = soleToken(token);
  const engine = engineHandler({ annals, access });
  const app = new Hono().use(strictHeaders, uncached, ownSiteOnly);

  for (const { path, type, text } of files) {
    app.get(path, () => new Response(text, { headers: { "content-type": type } }));
  }
  app.post(SESSION_PATH, async ({ req }) => {
    await reachOf(req.raw, access);
    return Response.json({ result: session });
  });
  app.all(enginePath("*"), ({ req }) => engine(req.raw));
  app.notFound(() => errorResponse(new Refusal("not_found", "There is nothing at this address.")));
  app.onError(errorResponse);
  return async (request) => app.fetch(request);
}
