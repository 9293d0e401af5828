/** Puts a handler on a port, on Node or Deno. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener, type Http2Bindings, type HttpBindings } from "@hono/node-server";
import { streamOfBytes } from "../../streams.ts";
import { errorResponse, malformed } from "./failures.ts";
import type { Handler } from "./handler.ts";

export interface Listening {
  readonly port: number;
  /** Breaks off what is under way, streams included. */
  close(this: void): Promise<void>;
}

/** Port 0 takes any that is free. */
export async function listen(
  handler: Handler,
  address: { readonly host: string; readonly port: number },
): Promise<Listening> {
  const listener = getRequestListener(
    async (request, bindings) => {
      const response = await handler(bridged(request, bindings));
      // Otherwise the adapter reads ahead to count the bytes, and takes a failure for their end.
      response.headers.set("transfer-encoding", "chunked");
      return response;
    },
    {
      overrideGlobalObjects: false,
      errorHandler: () => errorResponse(malformed("The request's address or Host is not valid.")),
    },
  );
  // By default a whole request has five minutes, which a large upload may exceed.
  const timeouts = { requestTimeout: 0, headersTimeout: 60_000 };
  const server = createServer(timeouts, (incoming, outgoing) => void listener(incoming, outgoing));
  await once(server.listen(address), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

/** The adapter's own body goes through `Readable.toWeb`, which on Node 20 may buffer a gigabyte. */
function bridged(
  { url, method, headers }: Request,
  { incoming, outgoing }: HttpBindings | Http2Bindings,
): Request {
  async function* chunks(): AsyncGenerator<Uint8Array> {
    // The socket must outlive a refused body, to carry the refusal.
    yield* incoming.iterator({ destroyOnReturn: false });
  }
  const gone = new AbortController();
  const body = method === "GET" || method === "HEAD" ? null : streamOfBytes(chunks());
  const init = { method, headers, body, signal: gone.signal, duplex: "half" };
  const request = new Request(url, init);
  // A request's signal follows another only while something holds on to the request.
  outgoing.once("close", () => request.signal.aborted || gone.abort());
  return request;
}
