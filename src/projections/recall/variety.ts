/** A message and the facts distilled from it say the same thing, so they should not fill every place. */
import type { Hit } from "./gate.ts";
import { WEIGHTS } from "./signals.ts";

/** What a hit loses when a better one, of the other type, stands for the same message. */
const REPEAT = 2.5;

/** Is shown the hits from best to worst, and says how much weight each should lose. */
export class Variety {
  readonly #messages = { memory: new Set<string>(), passage: new Set<string>() };
  #distilled = 0;

  discountOf(hit: Hit): number {
    // What it says no longer holds, so it is no substitute for a memory.
    if (hit.type === "passage" && hit.outdated) return 0;
    const messages = (hit.type === "memory" ? hit.memory.sources : [hit]).map(
      ({ conversation, messageId }) => JSON.stringify([conversation, messageId]),
    );
    const others = this.#messages[hit.type === "memory" ? "passage" : "memory"];
    const repeat = messages.some((message) => others.has(message)) ? REPEAT : 0;
    for (const message of messages) this.#messages[hit.type].add(message);
    if (hit.type === "passage" || messages.length === 0) return repeat;
    // Small talk yields many weak facts. The nth keeps an nth of a memory's head start.
    return repeat + WEIGHTS.isMemory * (1 - 1 / ++this.#distilled);
  }
}
