/** A JSONL file kept as its bytes, so that a large one is in memory once and is parsed on demand. */
import type * as Schema from "effect/Schema";
import type { Json } from "../../../domain/ports/memory-runtime.ts";
import { quoted } from "../../../domain/text.ts";
import { decodeJson, type FileRef, fileError, parseJson, textOf } from "../files.ts";
import { encodingOf } from "../files/text.ts";

export interface JsonLines<T> {
  readonly count: number;
  readonly rowById: ReadonlyMap<string, number>;
  /** A fresh object each time, with the fields that the schema does not name. */
  at(row: number): T;
}

/** Skips blank lines, and checks every other one now. */
export function jsonLines<T extends { readonly id: string }>(
  file: FileRef,
  bytes: Uint8Array,
  schema: Schema.Decoder<T>,
  check: (value: T, place: FileRef) => void = () => {},
): JsonLines<T> {
  if (encodingOf(bytes) !== "utf-8")
    throw fileError(file, [], "is UTF-16. Save it as UTF-8, and build the package again.");
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const lineAt = (start: number) => {
    const end = buffer.indexOf("\n", start);
    return bytes.subarray(start, end === -1 ? bytes.length : end + 1);
  };
  const starts: number[] = [];
  const rowById = new Map<string, number>();
  for (let start = 0, line = 1; start < bytes.length; line++) {
    const place = { ...file, line };
    const lineBytes = lineAt(start);
    const text = textOf(place, lineBytes);
    if (text.trim() !== "") {
      const json: Json = parseJson(place, text);
      const value = decodeJson(place, json, schema, { unknownFields: "ignore" });
      if (rowById.has(value.id))
        throw fileError(place, ["id"], `repeats ${quoted(value.id)}. Give each line its own id.`);
      check(value, place);
      rowById.set(value.id, starts.push(start) - 1);
    }
    start += lineBytes.length;
  }
  return {
    count: starts.length,
    rowById,
    at: (row) => JSON.parse(textOf(file, lineAt(starts[row]!))) as T,
  };
}
