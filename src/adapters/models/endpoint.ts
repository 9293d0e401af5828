import { AnnalsError } from "../../domain/errors.ts";

export interface ModelOptions {
  /** The server's name for the model. */
  readonly model: string;
  /** Left out, it is the vendor's own service. A user and password in it are sent as basic auth. */
  readonly baseUrl?: string | undefined;
  /** Left out, the vendor's environment variable is used, but only for the vendor's own service. */
  readonly apiKey?: string | undefined;
}

export interface Vendor {
  readonly baseUrl: string;
  readonly keyVariable: string;
}

/** Where requests go, and with which credentials. */
export interface Endpoint {
  readonly model: string;
  /** Without credentials, so it is safe to show. */
  readonly url: string;
  readonly credentials: readonly string[];
  /** Options that both vendors' clients take. It throws if the service needs a key and has none. */
  clientOptions(): ClientOptions;
}

interface ClientOptions {
  readonly baseURL: string;
  readonly apiKey: string;
  readonly defaultQuery: Record<string, string>;
  readonly fetch: typeof fetch;
  readonly maxRetries: 0;
  readonly logLevel: "off";
  readonly dangerouslyAllowBrowser: true;
}

const OPTIONS = ["model", "baseUrl", "apiKey"];
const PROTOCOL_HEADER = /^(?:accept|content-type|anthropic-(?:version|dangerous-.*))$/;

const invalid = (message: string) => new AnnalsError("invalid_input", message);

export function endpointOf(options: ModelOptions, vendor: Vendor): Endpoint {
  check(options);
  const { origin, pathname, searchParams, username, password } = urlOf(
    options.baseUrl ?? vendor.baseUrl,
  );
  const url = origin + pathname.replace(/\/$/, "");
  const isVendors = origin === new URL(vendor.baseUrl).origin;
  const ambientKey = () => globalThis.process?.env[vendor.keyVariable]?.trim();
  const key = options.apiKey?.trim() || (isVendors ? ambientKey() : undefined);
  const login = username || password ? btoa(bytesOf(`${username}:${password}`)) : undefined;

  // The clients add headers from the environment and about the machine. None is the server's business.
  const send: typeof fetch = (address, request) => {
    const headers = new Headers(login ? { authorization: `Basic ${login}` } : {});
    for (const [name, value] of new Headers(request?.headers)) {
      if (PROTOCOL_HEADER.test(name) || (key && value.endsWith(key))) headers.set(name, value);
    }
    // A redirect would carry the user's text to a server that the host did not name.
    return fetch(address, { ...request, headers, redirect: "manual" });
  };

  return {
    model: options.model,
    url,
    credentials: [key, login, bytesOf(password), ...searchParams.values()].flatMap((c) => c || []),
    clientOptions() {
      if (isVendors && !key) {
        const message = `${url} needs a key. Pass apiKey, or set ${vendor.keyVariable}.`;
        throw new AnnalsError("model_unavailable", message);
      }
      return {
        baseURL: url,
        // Without one, a client would look for its own. This one is never sent.
        apiKey: key ?? "none",
        defaultQuery: Object.fromEntries(searchParams),
        fetch: send,
        maxRetries: 0,
        logLevel: "off",
        dangerouslyAllowBrowser: true,
      };
    },
  };
}

function check(options: ModelOptions): void {
  if (typeof options?.model !== "string" || options.model.trim() === "") {
    throw invalid("`model` must be the name of a model.");
  }
  // A misspelt `baseURL` must not send text to the vendor's service instead.
  const unknown = Object.keys(options).find((name) => !OPTIONS.includes(name));
  if (unknown) throw invalid(`Unknown option \`${unknown}\`. Use ${OPTIONS.join(", ")}.`);
  const { apiKey = "" } = options;
  if (typeof apiKey !== "string" || !/^[ -~]*$/.test(apiKey.trim())) {
    throw invalid("`apiKey` must be one line of ASCII text.");
  }
}

function urlOf(baseUrl: string): URL {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw invalid("`baseUrl` must be an http or https address, such as http://localhost:11434/v1.");
}

/** Percent-decodes to one character for each byte, as `btoa` wants. */
const bytesOf = (encoded: string): string =>
  encoded.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
