import { AnnalsError, type ErrorCode } from "../../domain/errors.ts";
import { isPlainObject } from "../../domain/values.ts";
import { statelessPath } from "./protocol.ts";

export interface RemoteOptions {
  /** Where `annals serve --stateless` is, with any path that a proxy puts before it. */
  readonly url: string;
  readonly token?: string | undefined;
}

const ADVICE: Readonly<Record<number, string>> = {
  400: "It refused the request. Check that it runs the same version of Annals.",
  401: "Check the token.",
  403: "It does not answer to this origin or host name.",
  404: "Check the address, and that the server was started with --stateless.",
  409: "It embeds with another model. Give both sides the same one.",
  413: "The request is over its limit of size.",
  429: "Its rate limit was reached.",
  501: "It was started without this step.",
};

const invalid = (message: string) => new AnnalsError("invalid_input", message);

/** A stateless server. Failures are recorded, so none repeats what it said, which could be anything. */
export class RemoteServer {
  /** Safe to show. */
  readonly url: string;
  readonly #headers: Record<string, string>;
  readonly #failure: ErrorCode;

  constructor(options: RemoteOptions, failure: ErrorCode) {
    const { url, token, ...rest } = { ...options };
    const [unknown] = Object.keys(rest);
    if (unknown) throw invalid(`Unknown option \`${unknown}\`.`);
    if (token !== undefined && (typeof token !== "string" || !/^[!-~]+$/.test(token.trim())))
      throw invalid("`token` must be ASCII text with no spaces.");
    this.url = addressOf(url);
    this.#failure = failure;
    this.#headers = {
      "content-type": "application/json",
      ...(token && { authorization: `Bearer ${token.trim()}` }),
    };
  }

  /** Every call's result is a list. The engine checks its items, as for any step. */
  async call<Item>(name: string, fields: object, signal: AbortSignal): Promise<Item[]> {
    const response = await fetch(this.url + statelessPath(name), {
      method: "POST",
      headers: this.#headers,
      body: JSON.stringify(fields),
      signal,
      // A redirect would carry the user's text to a server that the host did not name.
      redirect: "manual",
      credentials: "omit",
      referrerPolicy: "no-referrer",
    }).catch(() => undefined);
    const body: unknown = await response?.json().catch(() => undefined);
    signal.throwIfAborted();
    if (response?.ok && isPlainObject(body) && Array.isArray(body.result))
      return body.result as Item[];
    const details = response?.status ? { status: response.status } : {};
    throw new AnnalsError(this.#failure, `${this.url} ${explain(response)}`, { details });
  }
}

function explain(response: Response | undefined): string {
  if (!response)
    return "gave no answer. Check that it is running and, in a browser, that it allows this origin.";
  const { ok, status } = response;
  if (ok) return "did not answer as Annals does. Check the address.";
  // A browser gives a redirect the status 0.
  if (status < 400) return "redirects, which is not followed. Give the final address.";
  return `answered ${status}. ${ADVICE[status] ?? "The server or its model failed."}`;
}

function addressOf(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:")
    throw invalid("`url` must be an http or https address, such as https://memory.example.");
  if (url.username || url.password || url.search || url.hash)
    throw invalid("`url` is recorded, so it may hold no login, query or fragment. Use `token`.");
  return url.origin + url.pathname.replace(/\/+$/, "");
}
