/** What every request passes, in either mode: origin, token, address and rate. */
import * as Predicate from "effect/Predicate";
import * as Schema from "effect/Schema";
import { Struct, optional } from "effect/Schema";
import { quoted } from "../../domain/text.ts";
import { defined } from "../../domain/values.ts";
import { checked } from "../../inputs.ts";
import { type Access, callerOf, digestOf, needsToken, type Reach, unauthorized } from "./access.ts";
import { Allowances } from "./allowances.ts";
import { type Answer, type Handler, handlerOf, type Incoming, JSON_HEADERS } from "./exchange.ts";
import { errorAnswer, malformed, Refusal } from "./failures.ts";
import { SERVER_LIMITS, type ServerLimits } from "./limits.ts";
import { corsHeaders, isOrigin, PREFLIGHT, requireLocalCaller, unlistedOrigin } from "./origins.ts";
import { OPENAPI_PATH } from "./protocol.ts";
import { untilEnded } from "./responses.ts";

export interface ServerOptions {
  /** Asked at every request, so a token can be withdrawn at any time. */
  readonly access: Access;
  /** The web pages that may call, such as `https://app.example`. By default, none of another origin. */
  readonly origins?: readonly string[] | undefined;
  readonly limits?: Partial<ServerLimits> | undefined;
}

export interface Endpoint {
  /** How many requests it counts as. */
  readonly cost: number;
  answer(request: Incoming, reach: Reach, limits: ServerLimits): Promise<Answer>;
}

const Options = Struct({
  access: Schema.declare((value): value is Access => Predicate.isFunction(value), {
    expected: "a function from a token to what it may reach",
  }),
  origins: optional(
    Schema.Array(
      Schema.String.check(
        Schema.makeFilter(
          (text: string) => isOrigin(text) || 'Expected an origin, such as "https://app.example"',
        ),
      ),
    ),
  ),
  limits: optional(
    Struct(
      Object.fromEntries(
        Object.keys(SERVER_LIMITS).map((name) => [
          name,
          optional(Schema.Number.check(Schema.isGreaterThanOrEqualTo(1))),
        ]),
      ),
    ),
  ),
});

/** All who have no valid token share one allowance, which costs the others nothing. */
const STRANGERS = "";

const ALWAYS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

export function gate(endpoints: ReadonlyMap<string, Endpoint>, options: ServerOptions): Handler {
  const { access, origins = [], limits: chosen = {} } = checked(Options, options, "options");
  const limits = { ...SERVER_LIMITS, ...defined(chosen) };
  const allowances = new Allowances(limits);

  async function answer(request: Incoming, isListed: boolean): Promise<Answer> {
    if (!needsToken(access)) requireLocalCaller(request, isListed);
    if (request.method === "OPTIONS" && request.headers.get("origin") !== null) {
      if (isListed) return PREFLIGHT;
      throw unlistedOrigin();
    }
    const url = new URL(request.url);
    if (url.pathname === OPENAPI_PATH && request.method === "GET") {
      allowances.spend(STRANGERS, 1);
      const { openApiText } = await import("./openapi/document.ts");
      return { status: 200, headers: JSON_HEADERS, body: openApiText() };
    }

    const caller = await callerOf(request, access).catch(accessFailed);
    if (!caller) {
      allowances.spend(STRANGERS, 1);
      throw unauthorized();
    }
    const endpoint = endpoints.get(url.pathname);
    const end = allowances.begin(digestOf(caller.token), endpoint?.cost ?? 1);
    try {
      if (!endpoint) throw new Refusal("not_found", `There is no call at ${quoted(url.pathname)}.`);
      requirePlainPost(request.method, url);
      const given = await endpoint.answer(request, caller.reach, limits);
      if (given.body instanceof ReadableStream)
        return { ...given, body: untilEnded(given.body, request.signal, end) };
      end();
      return given;
    } catch (error) {
      end();
      throw error;
    }
  }

  return handlerOf(async (request) => {
    const origin = request.headers.get("origin");
    const isListed = origin !== null && origins.includes(origin);
    const given = await answer(request, isListed).catch(errorAnswer);
    return {
      ...given,
      headers: { ...given.headers, ...ALWAYS, ...(isListed && corsHeaders(origin)) },
    };
  });
}

/** The host's own error is not for a stranger to read, and may quote a token, so is not logged. */
function accessFailed(): never {
  throw new Refusal("internal", "The server's `access` function failed.");
}

function requirePlainPost(method: string, { search }: URL): void {
  if (method !== "POST") {
    const extras = { status: 405, headers: { allow: "POST" } };
    throw new Refusal("invalid_input", "Every call is a POST.", extras);
  }
  // Addresses end up in logs and histories.
  if (search !== "") throw malformed("Put a call's fields in its body, not in its address.");
}
