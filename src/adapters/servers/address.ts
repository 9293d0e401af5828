import { AnnalsError, messageOf } from "../../domain/errors.ts";

/** A mistyped address is no folder: one named after it would hold the password. */
export const isFolder = (location: string): boolean =>
  location !== ":memory:" &&
  !/[a-z\d]{2}:\/\/|^\W*(?:postgres(?:ql)?|rediss?|pglite):|(?:^|\s)password=/i.test(location);

export function serverKindOf(location: string): "postgres" | "redis" | undefined {
  if (/^postgres(?:ql)?:\/\//i.test(location)) return "postgres";
  return /^rediss?:\/\//i.test(location) ? "redis" : undefined;
}

/** A server's URL, which may hold a password and so is never shown whole. */
export class Address {
  /** Without its credentials or its parameters. */
  readonly shown: string;
  readonly #url: URL;

  constructor(text: string) {
    const url = URL.canParse(text) ? new URL(text) : undefined;
    // An unescaped "/", "?" or "#" ends the host early, and part of the password would pass for it.
    if (!url || `${url.pathname}${url.hash}`.includes("@") || /^[^=]*@/.test(url.search))
      throw new AnnalsError(
        "invalid_input",
        "The address is not a valid URL. Percent-encode any / ? # or @ in its password.",
      );
    this.#url = url;
    this.shown = `${url.protocol}//${url.host}${url.pathname}`;
  }

  /** For the driver alone. */
  get url(): URL {
    return new URL(this.#url);
  }

  text(name: string): string | undefined {
    return this.#url.searchParams.get(name) ?? undefined;
  }

  count(name: string): number | undefined {
    const text = this.text(name);
    if (text === undefined || /^[1-9]\d{0,8}$/.test(text)) return text ? Number(text) : undefined;
    throw new AnnalsError(
      "invalid_input",
      `${name} in the address must be a whole number above 0.`,
    );
  }

  /** A misspelt TLS setting must not go unnoticed. */
  allowOnly(names: readonly string[]): void {
    if ([...this.#url.searchParams.keys()].every((name) => names.includes(name))) return;
    throw new AnnalsError(
      "invalid_input",
      `The address of ${this.shown} has an unknown parameter. It takes ${names.join(", ")}.`,
    );
  }

  /** What a driver said, safe to show. Its error is not kept as a cause: some hold their settings. */
  reasonOf(fault: unknown): string {
    const [first] = fault instanceof AggregateError ? (fault.errors as unknown[]) : [fault];
    const { password } = this.#url;
    return [password, decoded(password), this.text("password")]
      .filter((secret): secret is string => Boolean(secret))
      .reduce((text, secret) => masked(text, secret), messageOf(first ?? fault))
      .replace(/\.$/, "");
  }
}

/** Masking a short secret inside other words would spell it out. */
function masked(text: string, secret: string): string {
  const isInWord = (at: number) => /\w/.test(text.charAt(at - 1) + text.charAt(at + secret.length));
  return text.replaceAll(secret, (_, at: number) =>
    secret.length < 6 && isInWord(at) ? secret : "***",
  );
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
