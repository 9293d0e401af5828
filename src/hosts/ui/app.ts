import { Hono } from "hono";
import { DEFAULT_LIMITS } from "../../domain/limits.ts";
import type { Annals } from "../../index.ts";
import { callerOf, knownTokens, unauthorized } from "../http/access.ts";
import type { Handler } from "../http/exchange.ts";
import { errorResponse, Refusal } from "../http/failures.ts";
import { engineHandler } from "../http/handler.ts";
import type { ServerLimits } from "../http/limits.ts";
import { enginePath } from "../http/protocol.ts";
import { ownSiteOnly, strictHeaders, uncached } from "./guards.ts";
import { files } from "./page.generated.js";
import { SESSION_PATH, type UiSession } from "./session.ts";

/** The one caller owns the machine, and may spend it as the command line would. */
const OWNER_LIMITS: ServerLimits = {
  jsonBytes: 4 * DEFAULT_LIMITS.messageBytes,
  uploadBytes: DEFAULT_LIMITS.importBytes,
  requestsPerMinute: Infinity,
  openRequests: Infinity,
  items: Infinity,
  keysLength: Infinity,
  workFactor: Infinity,
};

/** The page, which anyone on this machine may load, and the engine, which takes the token. */
export function uiHandler(annals: Annals, token: string, session: UiSession): Handler {
  const access = knownTokens([[token, "all"]]);
  const engine = engineHandler({ annals, access, limits: OWNER_LIMITS });
  const app = new Hono().use(strictHeaders, uncached, ownSiteOnly);

  for (const { path, type, text } of files) {
    app.get(path, () => new Response(text, { headers: { "content-type": type } }));
  }
  app.post(SESSION_PATH, async ({ req }) => {
    if (!(await callerOf(req.raw, access))) throw unauthorized();
    return Response.json({ result: session });
  });
  app.all(enginePath("*"), ({ req }) => engine(req.raw));
  app.notFound(() => errorResponse(new Refusal("not_found", "There is nothing at this address.")));
  app.onError(errorResponse);
  return async (request) => app.fetch(request);
}
