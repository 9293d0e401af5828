import type { Sealed } from "./codec.ts";
import { digestOf } from "./digest.ts";
import { isPlainObject } from "./values.ts";

const TYPE = "export.checksum";

/**
 * Vouches for the part of an export that retires and erases, which must arrive exactly as it left:
 * with one line or link missing, a corrected memory would pass for current. It is written in the
 * shape of an event, after the last that it covers, and is never stored.
 */
export class ExportChecksum {
  #digest = "";

  static isOne = (envelope: unknown): boolean => isPlainObject(envelope) && envelope.type === TYPE;

  /** An envelope holds its body's digest, so only whether the body is there need be added. */
  add({ envelope, body }: Sealed): void {
    this.#digest = digestOf(`${this.#digest}${envelope}${body === null ? "-" : "+"}`);
  }

  get line(): Sealed {
    return { envelope: JSON.stringify({ digest: this.#digest, type: TYPE }), body: null };
  }
}
