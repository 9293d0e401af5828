/** A message and the facts distilled from it say the same thing, so they should not fill every place. */
import type { Memory } from "../../domain/memory.ts";
import type { Hit } from "./gate.ts";
import { WEIGHTS } from "./signals.ts";

/** What a message loses when a memory that came from it is ahead. */
const REPEAT = 2.5;

const keyOf = ({ conversation, messageId }: { conversation: string; messageId: string }) =>
  JSON.stringify([conversation, messageId]);

/** Is shown the hits from best to worst, and says how much weight each should lose. */
export class Variety {
  readonly #passages = new Set<string>();
  readonly #sources = new Set<string>();
  #distilled = 0;

  discountOf(hit: Hit): number {
    if (hit.type === "memory") return this.#discountOfMemory(hit.memory);
    if (hit.outdated) return 0;
    this.#passages.add(keyOf(hit));
    return this.#sources.has(keyOf(hit)) ? REPEAT : 0;
  }

  #discountOfMemory({ sources, supersedes }: Memory): number {
    // News of a change must not fall behind the message that it outdates.
    if (sources.length === 0 || supersedes.length > 0) return 0;
    const keys = sources.map(keyOf);
    for (const key of keys) this.#sources.add(key);
    this.#distilled++;
    // Small talk yields many weak facts. The nth keeps an nth of a memory's head start, and a repeat none.
    const kept = keys.some((key) => this.#passages.has(key)) ? 0 : 1 / this.#distilled;
    return WEIGHTS.isMemory * (1 - kept);
  }
}
