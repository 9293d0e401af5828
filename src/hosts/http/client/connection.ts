/** Sends requests, and turns whatever goes wrong with them into an `AnnalsError`. */
import { AnnalsError } from "../../../domain/errors.ts";
import type { WireError } from "../protocol.ts";

export interface Server {
  readonly url: string;
  readonly token: string;
  /** What the user should do when the server is gone, or the token is refused. */
  readonly advice: string;
}

/** The `details.reason` of a `store_unavailable` that is the connection's fault, not the store's. */
export type Outage = "unreachable" | "unauthorized" | "forbidden";

export class Connection {
  readonly #server: Server;

  constructor(server: Server) {
    this.#server = server;
  }

  /** Resolves only to a successful response. */
  async post(path: string, body: object, signal?: AbortSignal): Promise<Response> {
    const isForm = body instanceof FormData;
    const request = new Request(new URL(path, this.#server.url), {
      method: "POST",
      headers: {
        authorization: `Bearer ${encodeURIComponent(this.#server.token)}`,
        ...(isForm ? {} : { "content-type": "application/json" }),
      },
      body: isForm ? body : JSON.stringify(body),
    });
    const response = await this.guard(fetch(request, { signal }), signal);
    if (response.ok) return response;
    const { error } = (await response.json().catch(() => ({}))) as { error?: WireError };
    if (error) throw this.errorOf(error);
    throw new AnnalsError("internal", `The server answered with status ${response.status}.`);
  }

  async result(path: string, fields: object): Promise<unknown> {
    const response = await this.post(path, fields);
    const { result } = (await this.guard(response.json())) as { result: unknown };
    return result ?? undefined;
  }

  /** For a step of a request that can fail only by being cancelled or losing its connection. */
  async guard<T>(step: Promise<T>, signal?: AbortSignal): Promise<T> {
    try {
      return await step;
    } catch (cause) {
      if (!signal?.aborted) throw this.lost(cause);
      throw new AnnalsError("cancelled", "Cancelled. What was saved is kept.", { cause });
    }
  }

  lost(cause?: unknown): AnnalsError {
    return this.#outage("unreachable", "The connection to Annals was lost.", cause);
  }

  errorOf({ code, message, details }: WireError): AnnalsError {
    if (code === "unauthorized") return this.#outage(code, "The access token is wrong or stale.");
    if (code === "forbidden") return this.#outage(code, message);
    if (code === "rate_limited") return new AnnalsError("store_busy", message, { details });
    return new AnnalsError(code, message, { details });
  }

  /** Drops a last line that has no end: it was cut short. */
  async *lines<Line>({ body }: Response, signal?: AbortSignal): AsyncGenerator<Line> {
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    if (!reader) return;
    try {
      for (let rest = ""; ;) {
        const { done, value } = await this.guard(reader.read(), signal);
        if (done) return;
        const lines = (rest + value).split("\n");
        rest = lines.pop() ?? "";
        for (const line of lines) if (line !== "") yield JSON.parse(line) as Line;
      }
    } finally {
      reader.cancel().catch(() => {});
    }
  }

  #outage(reason: Outage, what: string, cause?: unknown): AnnalsError {
    const message = `${what} ${this.#server.advice}`;
    return new AnnalsError("store_unavailable", message, { cause, details: { reason } });
  }
}
