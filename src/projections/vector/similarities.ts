import type { Best, IsAllowed } from "../best.ts";

/** How near a query is to each event, by the event's nearest passage. */
export interface Similarities {
  /** NaN if it has no vector yet. */
  cosineOf(seq: number): number;
  passageOf(seq: number): number | undefined;
  /** Offers, with their cosines, the allowed events that could be among the best. */
  propose(best: Best, isAllowed: IsAllowed): void;
}

/** Cosines that a database has worked out, for one stretch of a log or all of it. */
export class ListedSimilarities implements Similarities {
  readonly #after: number;
  readonly #cosines: Float32Array;
  readonly #passages: Uint16Array;

  constructor(after: number, through: number) {
    this.#after = after;
    this.#cosines = new Float32Array(through - after + 1).fill(NaN);
    this.#passages = new Uint16Array(this.#cosines.length);
  }

  /** In any order. Of passages that are equally near, the first counts. */
  add(seq: number, passage: number, value: number): void {
    const [slot, cosine] = [seq - this.#after, Math.fround(value)];
    const held = this.#cosines[slot]!;
    if (cosine < held || (cosine === held && passage > this.#passages[slot]!)) return;
    this.#cosines[slot] = cosine;
    this.#passages[slot] = passage;
  }

  cosineOf(seq: number): number {
    return this.#cosines[seq - this.#after] ?? NaN;
  }

  passageOf(seq: number): number | undefined {
    return this.#passages[seq - this.#after];
  }

  propose(best: Best, isAllowed: IsAllowed): void {
    for (let slot = 1; slot < this.#cosines.length; slot++) {
      const [seq, cosine] = [this.#after + slot, this.#cosines[slot]!];
      if (cosine >= best.floor && isAllowed(seq)) best.offer(seq, cosine);
    }
  }
}

/** Where both have a vector for an event, that of `upper` counts. */
export function overlaid(lower: Similarities, upper: Similarities): Similarities {
  const isLower = (seq: number) => Number.isNaN(upper.cosineOf(seq));
  return {
    cosineOf: (seq) => (isLower(seq) ? lower : upper).cosineOf(seq),
    passageOf: (seq) => (isLower(seq) ? lower : upper).passageOf(seq),
    propose(best, isAllowed) {
      upper.propose(best, isAllowed);
      lower.propose(best, (seq) => isLower(seq) && isAllowed(seq));
    },
  };
}
