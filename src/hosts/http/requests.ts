/** Reads a request's body, within bounds. The engine checks the values. */
import { concat, counted } from "../../adapters/importers/bytes/chunks.ts";
import { quoted } from "../../domain/text.ts";
import { isPlainObject } from "../../domain/values.ts";
import type { Incoming } from "./exchange.ts";
import { malformed, Refusal } from "./failures.ts";

export type Fields = Readonly<Record<string, unknown>>;

export const tooLarge = (what: string, limit: number): Refusal =>
  new Refusal("too_large", `${what} is over the limit of ${limit} bytes.`, { details: { limit } });

export function requireType(request: Incoming, expected: string): string {
  const header = request.headers.get("content-type") ?? "";
  if (header.split(";")[0]?.trim().toLowerCase() === expected) return header;
  throw new Refusal("invalid_input", `Send this request as ${expected}.`, { status: 415 });
}

export async function* bodyOf(request: Incoming, limit: number): AsyncGenerator<Uint8Array> {
  if (Number(request.headers.get("content-length")) > limit) throw tooLarge("The request", limit);
  if (!request.body) return;
  let size = 0;
  yield* counted(request.body, (bytes) => {
    if ((size += bytes) > limit) throw tooLarge("The request", limit);
  });
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** A call that needs no fields needs no body. */
export async function readFields(request: Incoming, names: readonly string[], limit: number) {
  const chunks: Uint8Array[] = [];
  let text: string;
  try {
    for await (const chunk of bodyOf(request, limit)) chunks.push(chunk);
    text = utf8.decode(concat(chunks));
  } catch (cause) {
    throw cause instanceof Refusal ? cause : malformed("The request is cut short, or not UTF-8.");
  }
  if (text === "") return {};
  requireType(request, "application/json");
  return parseFields(text, names);
}

export function parseFields(text: string, names: readonly string[]): Fields {
  let fields: unknown;
  try {
    fields = JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which may hold a passphrase.
    throw malformed("The request is not valid JSON.");
  }
  if (!isPlainObject(fields)) throw malformed("The request must be a JSON object.");
  const field = Object.keys(fields).find((name) => !names.includes(name));
  if (field === undefined) return fields;
  const message = `Unknown field ${quoted(field)}. This call takes ${names.join(", ") || "none"}.`;
  throw new Refusal("invalid_input", message, { details: { field } });
}
