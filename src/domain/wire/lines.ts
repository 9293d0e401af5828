import { truncated, unicodeEscape } from "../text.ts";

/** Room for a read of many large records, and no more than a process can easily hold. */
export const MAX_FRAME_BYTES = 64 * 2 ** 20;

const NEWLINE = 0x0a;

export interface Line {
  readonly text: string;
  /** It passed the limit. `text` is its start, and the rest is dropped as it comes. */
  readonly isCut: boolean;
}

/** Splits bytes into lines, and never holds more than `maxBytes` of one. */
export class LineSplitter {
  readonly #maxBytes: number;
  readonly #decoder = new TextDecoder();
  #text = "";
  #bytes = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  *push(chunk: Uint8Array): Generator<Line> {
    for (let start = 0; start < chunk.length;) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? chunk.length : newline;
      const room = this.#maxBytes - this.#bytes;
      this.#bytes += end - start;
      if (room >= 0) {
        const kept = chunk.subarray(start, Math.min(end, start + room));
        this.#text += this.#decoder.decode(kept, { stream: true });
        if (end - start > room) yield { text: this.#take(), isCut: true };
      }
      if (newline >= 0) yield* this.#finishLine();
      start = end + 1;
    }
  }

  /** A last line that has no newline. */
  *end(): Generator<Line> {
    if (this.#bytes > 0) yield* this.#finishLine();
  }

  *#finishLine(): Generator<Line> {
    const wasCut = this.#bytes > this.#maxBytes;
    this.#bytes = 0;
    if (!wasCut) yield { text: this.#take().replace(/\r$/, ""), isCut: false };
  }

  #take(): string {
    const text = this.#text + this.#decoder.decode();
    this.#text = "";
    return text;
  }
}

/** Another program's words, with nothing left in them that a terminal would obey. */
export const printable = (text: string, maxLength = 2000): string =>
  truncated(text, maxLength)
    .toWellFormed()
    .replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, (character) =>
      character === "\n" ? "\\n" : unicodeEscape(character),
    );
