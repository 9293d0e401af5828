import type { HttpBindings } from "@hono/node-server";
import { streamOfBytes } from "../../streams.ts";
import type { Incoming } from "./exchange.ts";

/** A request to `node:http`. Nothing is made until it is asked for. */
export class NodeRequest implements Incoming {
  readonly url: string;
  readonly method: string;
  readonly headers: Incoming["headers"];
  readonly #original: Request;
  readonly #bindings: HttpBindings;
  #gone: AbortController | undefined;

  constructor(original: Request, bindings: HttpBindings) {
    this.url = original.url;
    this.method = original.method;
    this.headers = { get: (name) => bindings.incoming.headers[name]?.toString() ?? null };
    this.#original = original;
    this.#bindings = bindings;
  }

  /** The socket must outlive a refused body, to carry the refusal. */
  get body(): AsyncGenerator<Uint8Array> {
    return this.#bindings.incoming.iterator({
      destroyOnReturn: false,
    }) as AsyncGenerator<Uint8Array>;
  }

  /** Aborted once the answer has ended, or its client has left. */
  get signal(): AbortSignal {
    if (!this.#gone) {
      const { incoming, outgoing } = this.#bindings;
      this.#gone = new AbortController();
      if (outgoing.destroyed || incoming.socket?.destroyed) this.abort();
      else outgoing.once("close", () => this.abort());
    }
    return this.#gone.signal;
  }

  abort(): void {
    this.#gone?.abort();
  }

  /** The adapter's own body goes through `Readable.toWeb`, which on Node 20 may buffer a gigabyte. */
  toFetch(): Request {
    const { method, signal } = this;
    const body = method === "GET" || method === "HEAD" ? null : streamOfBytes(this.body);
    const init = { method, headers: this.#original.headers, body, signal, duplex: "half" };
    const request = new Request(this.url, init);
    // A request's signal follows another only while something holds on to the request.
    this.#bindings.outgoing.once("close", () => request.signal.aborted);
    return request;
  }
}
