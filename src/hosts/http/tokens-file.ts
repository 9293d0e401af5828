/** Tokens as the command line takes them. No message here quotes one. */
import * as Schema from "effect/Schema";
import { AnnalsError } from "../../domain/errors.ts";
import { isPlainObject } from "../../domain/values.ts";
import { Keys } from "../../inputs.ts";
import type { Reach } from "./access.ts";

const isReach = Schema.is(Schema.Union([Schema.Literal("all"), Schema.Array(Keys)]));

const invalid = (message: string) => new AnnalsError("invalid_input", message);

/** Wrong tokens cannot be slowed without letting a stranger lock everyone out, so length must do. */
export function requireStrongToken(token: string, what: string): void {
  if (/^[!-~]{16,}$/.test(token)) return;
  throw invalid(
    `${what} must be 16 or more ASCII characters, with no spaces. Make one with: openssl rand -hex 24`,
  );
}

export function parseTokens(json: string): [string, Reach][] {
  const entries = Object.entries(objectIn(json) ?? {});
  if (entries.length === 0)
    throw invalid('The tokens file must be JSON such as { "TOKEN": [{ "user": "ana" }] }.');
  return entries.map(([token, reach], index) => {
    const what = `Token ${index + 1} of the tokens file`;
    requireStrongToken(token, what);
    if (isReach(reach)) return [token, reach];
    throw invalid(`${what} must map to "all", or to a list such as [{ "user": "ana" }].`);
  });
}

function objectIn(json: string): object | undefined {
  try {
    // Trimming drops a byte order mark.
    const value: unknown = JSON.parse(json.trim());
    return isPlainObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
