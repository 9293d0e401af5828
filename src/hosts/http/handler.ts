import { DEFAULT_LIMITS } from "../../domain/limits.ts";
import { quoted } from "../../domain/text.ts";
import { isPlainObject } from "../../domain/values.ts";
import type { Annals } from "../../index.ts";
import { type Access, reachOf, requireReach } from "./access.ts";
import { changesResponse } from "./changes.ts";
import { errorResponse, malformed, Refusal } from "./failures.ts";
import { SUBSCRIBE_PATH } from "./protocol.ts";
import { parseFields, readFields } from "./requests.ts";
import { downloadResponse, progressResponse } from "./responses.ts";
import { ROUTES } from "./routes.ts";
import { type BodyLimits, receive, type Upload } from "./uploads.ts";

export type Handler = (request: Request) => Promise<Response>;

export interface HandlerOptions {
  readonly annals: Annals;
  readonly access: Access;
  readonly limits?: Partial<BodyLimits>;
}

const BODY_LIMITS: BodyLimits = {
  jsonBytes: 4 * DEFAULT_LIMITS.messageBytes,
  uploadBytes: DEFAULT_LIMITS.importBytes,
};

/** The engine's API, as `protocol.ts` lays it out. It never rejects. */
export function engineHandler({ annals, access, limits }: HandlerOptions): Handler {
  const bounds = { ...BODY_LIMITS, ...limits };

  async function answer(request: Request): Promise<Response> {
    const reach = await reachOf(request, access);
    const route = routeOf(request);
    if (route === "subscribe") {
      await readFields(request, [], bounds.jsonBytes);
      return changesResponse(request, annals, reach);
    }

    if (route.style === "upload") {
      const upload = await receive(request, bounds, (json) => {
        const fields = parseFields(json, route.fields);
        requireReach(reach, route.confinedTo(fields));
        return fields;
      });
      return progressResponse(request, async (following) => {
        try {
          const options = { ...optionsOf(upload), ...following };
          return await route.run(annals, { ...upload.fields, options }, upload.files);
        } finally {
          await upload.discard();
        }
      });
    }

    const fields = await readFields(request, route.fields, bounds.jsonBytes);
    requireReach(reach, route.confinedTo(fields));
    const result = await route.run(annals, fields, []);
    return route.style === "download"
      ? downloadResponse(result as ReadableStream<Uint8Array>)
      : Response.json({ result: result ?? null });
  }

  return async (request) => {
    const response = await answer(request).catch(errorResponse);
    response.headers.set("cache-control", "no-store");
    return response;
  };
}

function routeOf({ url, method }: Request) {
  const { pathname, search } = new URL(url);
  const route = pathname === SUBSCRIBE_PATH ? "subscribe" : ROUTES.get(pathname);
  if (!route) throw new Refusal("not_found", `There is no call at ${quoted(pathname)}.`);
  if (method !== "POST") {
    const extras = { status: 405, headers: { allow: "POST" } };
    throw new Refusal("invalid_input", "Every call is a POST.", extras);
  }
  // Addresses end up in logs and histories.
  if (search !== "") throw malformed("Put a call's fields in its body, not in its address.");
  return route;
}

function optionsOf({ fields: { options = {} } }: Upload): object {
  if (isPlainObject(options)) return options;
  throw malformed("Invalid options: expected an object.");
}
