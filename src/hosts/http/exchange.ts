/**
 * A request and its answer, as little of them as the routes need. On Node, making a `Request` and a
 * `Response` costs more than many calls do, so `listen` goes without them where it can.
 */

/** Takes a request as `Deno.serve`, Hono and `listen` give it. It never rejects. */
export type Handler = (request: Request) => Promise<Response>;

export interface Incoming extends Pick<Request, "url" | "method" | "signal"> {
  readonly headers: Pick<Headers, "get">;
  readonly body: AsyncIterable<Uint8Array> | null;
}

export interface Answer {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string | ReadableStream<Uint8Array> | null;
  /** It goes on until the request's signal aborts, so a server that is closing must not wait for it. */
  readonly isEndless?: boolean;
}

export type Responder = (request: Incoming) => Promise<Answer>;

export const JSON_HEADERS = { "content-type": "application/json" };

export const resultAnswer = (result: unknown): Answer => ({
  status: 200,
  headers: JSON_HEADERS,
  body: JSON.stringify({ result: result ?? null }),
});

export const responseOf = ({ body, status, headers }: Answer): Response =>
  new Response(body, { status, headers });

const responders = new WeakMap<Handler, Responder>();

export function handlerOf(respond: Responder): Handler {
  const handler: Handler = async (request) => responseOf(await respond(request));
  responders.set(handler, respond);
  return handler;
}

/** Nothing, for a handler that is the host's own, or that wraps one of ours. */
export const responderOf = (handler: Handler): Responder | undefined => responders.get(handler);
