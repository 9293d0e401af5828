import type { WireRecord } from "../../domain/ports/memory-runtime.ts";
import { contentHash } from "../../domain/records/encodings.ts";

const MAX_REMEMBERED = 4096;

const keyOf = ({ id, content }: WireRecord): string => `${id} ${contentHash(content)}`;

/** The records that an embedding provider failed on, so that each read need not try them all again. */
export class Refusals {
  /** The least recent first. */
  readonly #keys = new Set<string>();

  note(record: WireRecord): void {
    const key = keyOf(record);
    this.#keys.delete(key);
    this.#keys.add(key);
    const [oldest] = this.#keys;
    if (this.#keys.size > MAX_REMEMBERED) this.#keys.delete(oldest!);
  }

  /** The untried ones as they came, and then the refused, those that have waited longest first. */
  *inTurn(records: readonly WireRecord[]): Generator<{ record: WireRecord; wasRefused: boolean }> {
    const refused = new Map<string, WireRecord>();
    for (const record of records) {
      const key = keyOf(record);
      if (this.#keys.has(key)) refused.set(key, record);
      else yield { record, wasRefused: false };
    }
    if (refused.size === 0) return;
    for (const record of [...this.#keys].flatMap((key) => refused.get(key) ?? []))
      yield { record, wasRefused: true };
  }
}
