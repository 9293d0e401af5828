import { concat } from "../bytes/chunks.ts";

/** A record is parsed whole, and must fit in a string on every engine. */
export const maxRecordMegabytes = 256;

export type Parsed =
  | { readonly status: "parsed" | "misencoded"; readonly value: unknown }
  | { readonly status: "blank" | "malformed" | "oversized" };

const strict = new TextDecoder("utf-8", { fatal: true });
const lenient = new TextDecoder();

/** Gathers a record as bytes, so that no string parsed from it keeps a larger one alive. */
export class PendingRecord {
  #parts: Uint8Array[] = [];
  #size = 0;

  get #oversized(): boolean {
    return this.#size > maxRecordMegabytes * 2 ** 20;
  }

  add(bytes: Uint8Array): void {
    this.#size += bytes.length;
    if (this.#oversized) this.#parts = [];
    else this.#parts.push(bytes);
  }

  /** Empty if the record is oversized. */
  get bytes(): Uint8Array {
    this.#parts = [concat(this.#parts)];
    return concat(this.#parts);
  }

  /** Parses what was added, and starts afresh. */
  take(): Parsed {
    const parsed: Parsed = this.#oversized ? { status: "oversized" } : parse(this.bytes);
    this.#parts = [];
    this.#size = 0;
    return parsed;
  }
}

function parse(bytes: Uint8Array): Parsed {
  const { text, status } = decode(bytes);
  if (!/\S/.test(text)) return { status: "blank" };
  try {
    return { status, value: JSON.parse(text) };
  } catch {
    return { status: "malformed" };
  }
}

function decode(bytes: Uint8Array) {
  try {
    return { text: strict.decode(bytes), status: "parsed" } as const;
  } catch {
    return { text: lenient.decode(bytes), status: "misencoded" } as const;
  }
}
