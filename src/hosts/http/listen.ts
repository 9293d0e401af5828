/** Puts a handler on a port, on Node or Deno. */
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { type Handler, responderOf, responseOf } from "./exchange.ts";
import { errorResponse, malformed } from "./failures.ts";
import { NodeRequest } from "./node-request.ts";

export interface ListenOptions {
  /** The default is 127.0.0.1, which only this machine can reach. */
  readonly host?: string | undefined;
  /** By default, any that is free. */
  readonly port?: number | undefined;
}

export interface Listening {
  readonly port: number;
  /** Ends subscriptions, and gives other requests `graceMs` to finish: 25 seconds unless given. */
  close(this: void, options?: { readonly graceMs?: number }): Promise<void>;
}

/** Less than the 30 seconds after which many supervisors kill, to leave time to close the store. */
const GRACE_MS = 25_000;

/**
 * Serves a handler with `node:http`.
 *
 * @example
 * const { port, close } = await listen(engineHandler({ annals, access }), { port: 7433 });
 */
export async function listen(
  handler: Handler,
  { host, port = 0 }: ListenOptions = {},
): Promise<Listening> {
  const respond = responderOf(handler);
  /** Each answer under way, with what ends it if nothing else would. */
  const open = new Map<ServerResponse, (() => void) | undefined>();
  let isClosing = false;

  async function answer(original: Request, bindings: HttpBindings): Promise<Response> {
    const { outgoing } = bindings;
    const request = new NodeRequest(original, bindings);
    if (!respond) return chunked(await handler(request.toFetch()));

    const given = await respond(request);
    if (isClosing) outgoing.setHeader("connection", "close");
    if (typeof given.body === "string") {
      const length = Buffer.byteLength(given.body);
      outgoing.writeHead(given.status, { ...given.headers, "content-length": length });
      outgoing.end(given.body);
      return RESPONSE_ALREADY_SENT;
    }
    if (given.isEndless && isClosing) request.abort();
    if (given.isEndless && open.has(outgoing)) open.set(outgoing, () => request.abort());
    return chunked(responseOf(given));
  }

  const listener = getRequestListener(
    (request, bindings) => answer(request, bindings as HttpBindings),
    {
      overrideGlobalObjects: false,
      errorHandler: () => errorResponse(malformed("The request's address or Host is not valid.")),
    },
  );
  // By default a whole request has five minutes, which a large upload may exceed.
  const timeouts = { requestTimeout: 0, headersTimeout: 60_000 };
  const server = createServer(timeouts, (incoming, outgoing) => {
    open.set(outgoing, undefined);
    outgoing.once("close", () => {
      open.delete(outgoing);
      if (isClosing && open.size === 0) server.closeAllConnections();
    });
    void listener(incoming, outgoing);
  });
  // To Node, an empty host means every address.
  await once(server.listen({ host: host || "127.0.0.1", port }), "listening");

  return {
    port: (server.address() as AddressInfo).port,
    async close({ graceMs = GRACE_MS } = {}) {
      isClosing = true;
      const closed = new Promise((resolve) => server.close(resolve));
      const deadline = setTimeout(() => server.closeAllConnections(), graceMs);
      for (const end of open.values()) end?.();
      if (open.size === 0) server.closeAllConnections();
      await closed;
      clearTimeout(deadline);
    },
  };
}

/** Otherwise the adapter reads ahead to count the bytes, and takes a failure for their end. */
function chunked(response: Response): Response {
  if (!response.body) return response;
  // A copy, since the headers of a response that was fetched cannot be changed.
  const copy = new Response(response.body, response);
  copy.headers.delete("content-length");
  copy.headers.set("transfer-encoding", "chunked");
  return copy;
}
