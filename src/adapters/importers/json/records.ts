import { type Parsed, PendingRecord } from "./pending-record.ts";

export type ScannedRecord = Parsed | { readonly status: "cut" };

const space = 0x20;
const quote = 0x22;
const comma = 0x2c;
const backslash = 0x5c;
const openArray = 0x5b;
const closeArray = 0x5d;
const openObject = 0x7b;
const closeObject = 0x7d;

export const isVisible = (byte: number): boolean => byte > space;
export const opensObject = (byte: number | undefined): boolean => byte === openObject;
export const opensJson = (byte: number | undefined): boolean =>
  byte === openObject || byte === openArray;

/**
 * The elements of a top-level array, or else the top-level values, one at a time.
 *
 * Only their boundaries are found here, and `JSON.parse` does the rest. That is about three times
 * faster than a streaming parser, and a syntax error costs one record instead of all that follow.
 */
export async function* jsonRecords(
  utf8: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): AsyncGenerator<ScannedRecord> {
  const scanner = new Scanner();
  const pending = new PendingRecord();
  for await (const chunk of utf8) {
    for (let start = scanner.findStart(chunk, 0); start < chunk.length;) {
      const end = scanner.findEnd(chunk, start);
      pending.add(chunk.subarray(start, end));
      if (!scanner.inRecord) yield pending.take();
      start = scanner.findStart(chunk, end);
    }
  }
  if (scanner.inList || scanner.depth > 0) yield { status: "cut" };
  else if (scanner.inRecord) yield pending.take();
}

class Scanner {
  inList = false;
  inRecord = false;
  depth = 0;
  #inString = false;
  #escaped = false;

  /** Where the current or next record's bytes begin, or the chunk's length. */
  findStart(chunk: Uint8Array, from: number): number {
    if (this.inRecord) return from;
    for (let at = from; at < chunk.length; at++) {
      const byte = chunk[at] ?? space;
      if (byte === (this.inList ? closeArray : openArray)) this.inList = !this.inList;
      else if (isVisible(byte) && byte !== comma) {
        this.inRecord = true;
        return at;
      }
    }
    return chunk.length;
  }

  /** Just past the record's last byte, or the chunk's length if it goes on. */
  findEnd(chunk: Uint8Array, from: number): number {
    for (let at = from; at < chunk.length; at++) {
      const byte = chunk[at];
      if (this.#inString) {
        if (this.#escaped) this.#escaped = false;
        else if (byte === backslash) this.#escaped = true;
        else if (byte === quote) this.#inString = false;
      } else if (byte === quote) this.#inString = true;
      else if (byte === openObject || byte === openArray) this.depth++;
      else if (this.depth > 0) {
        if ((byte === closeObject || byte === closeArray) && --this.depth === 0) {
          return this.#endAt(at + 1);
        }
      } else if (byte === comma || (byte === closeArray && this.inList)) return this.#endAt(at);
    }
    return chunk.length;
  }

  #endAt(end: number): number {
    this.inRecord = false;
    return end;
  }
}
