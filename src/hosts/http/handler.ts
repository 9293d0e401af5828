import { AnnalsError, toAnnalsError } from "../../domain/errors.ts";
import { isPlainObject } from "../../domain/values.ts";
import type { Annals } from "../../index.ts";
import { type Reach, requireReach } from "./access.ts";
import { requireAffordable } from "./ceilings.ts";
import { changesAnswer } from "./changes.ts";
import { type Answer, type Handler, type Incoming, resultAnswer } from "./exchange.ts";
import { malformed, Refusal } from "./failures.ts";
import { type Endpoint, gate, type ServerOptions } from "./gate.ts";
import type { ServerLimits } from "./limits.ts";
import { SUBSCRIBE_PATH } from "./protocol.ts";
import { type Fields, parseFields, readFields } from "./requests.ts";
import { downloadAnswer, progressAnswer } from "./responses.ts";
import { type Route, ROUTES } from "./routes.ts";
import { receive } from "./uploads.ts";

export interface EngineHandlerOptions extends ServerOptions {
  readonly annals: Annals;
}

/**
 * The engine's API over HTTP.
 *
 * @example
 * const handler = engineHandler({ annals, access: (token) => sessions.get(token)?.scopes });
 * Deno.serve({ hostname: "127.0.0.1" }, handler);
 */
export function engineHandler({ annals, ...options }: EngineHandlerOptions): Handler {
  if (typeof annals?.scope !== "function")
    throw new AnnalsError("invalid_input", "`annals` must be an engine from openAnnals().");
  const endpoints = new Map<string, Endpoint>();
  for (const [path, route] of ROUTES) {
    endpoints.set(path, { cost: route.cost, answer: (...call) => answer(annals, route, ...call) });
  }
  endpoints.set(SUBSCRIBE_PATH, {
    cost: 1,
    async answer(request, reach, { jsonBytes }) {
      await readFields(request, [], jsonBytes);
      return changesAnswer(request, annals, reach);
    },
  });
  return gate(endpoints, options);
}

async function answer(
  annals: Annals,
  route: Route,
  request: Incoming,
  reach: Reach,
  limits: ServerLimits,
): Promise<Answer> {
  function admitted(fields: Fields): Fields {
    requireReach(reach, route.confinedTo(fields));
    requireAffordable(fields, limits);
    return fields;
  }

  if (route.style === "upload") {
    const upload = await receive(request, limits, (json) =>
      admitted(parseFields(json, route.fields)),
    );
    return progressAnswer(request, async (following) => {
      try {
        const options = { ...optionsOf(upload.fields), ...following };
        await route.checkFiles?.(upload.files, limits);
        return await route.run(annals, { ...upload.fields, options }, upload.files);
      } catch (cause) {
        throw asToldTo(reach, cause);
      } finally {
        await upload.discard();
      }
    });
  }

  const fields = admitted(await readFields(request, route.fields, limits.jsonBytes));
  try {
    const result = await route.run(annals, fields, []);
    return route.style === "download"
      ? await downloadAnswer(result as ReadableStream<Uint8Array>)
      : resultAnswer(result);
  } catch (cause) {
    throw asToldTo(reach, cause);
  }
}

/** A fault of the store may name its path, or a scope of someone else that a listing came upon. */
function asToldTo(reach: Reach, cause: unknown): unknown {
  if (reach === "all" || cause instanceof Refusal) return cause;
  const { code, message } = toAnnalsError(cause);
  if (code !== "internal" && !code.startsWith("store_")) return cause;
  console.error(`An Annals request failed (${code}): ${message}`);
  return new Refusal(code, "The server could not do that. Its log has the cause.");
}

function optionsOf({ options = {} }: Fields): object {
  if (isPlainObject(options)) return options;
  throw malformed("Invalid options: expected an object.");
}
