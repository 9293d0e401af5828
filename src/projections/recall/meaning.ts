import { Best, type IsAllowed } from "../best.ts";
import { ROW } from "../segments/segment.ts";
import type { Evidence } from "./evidence.ts";

/** Below this cosine, two texts have no more in common than any two. */
const UNRELATED = 0.2;
/** How many of the nearest memories lead to the messages that they came from. */
const ROUTES = 16;

/** How well rows match one query by their vectors. */
export class Meaning {
  readonly #evidence: Evidence;
  /** A fact distilled from a long message may be nearer than the whole of it. */
  readonly #cosines = new Map<number, number>();
  /** Set by the first search, so that scores stay comparable when a later one looks deeper. */
  #top: number | undefined;

  constructor(evidence: Evidence) {
    this.#evidence = evidence;
  }

  /** The nearest rows, and the sources of the nearest memories. Any of them may be refused later. */
  search(depth: number, isAllowed: IsAllowed): { seqs: number[]; isExhaustive: boolean } {
    const { similarities, catalog } = this.#evidence;
    const isMemory = (seq: number) => catalog.kinds[seq] === ROW.memory;
    const best = new Best(depth, UNRELATED);
    similarities?.propose(best, isAllowed);
    const seqs = best.ranked();
    if (this.#top !== undefined) return { seqs, isExhaustive: !best.isFull };

    this.#top = Math.max(2 * UNRELATED, this.#cosineOf(seqs[0] ?? 0) || 0);
    for (const memory of seqs.filter(isMemory).slice(0, ROUTES)) {
      const [source, cosine] = [catalog.sourceOf(memory), this.#cosineOf(memory)];
      if (!source || this.#cosineOf(source) >= cosine) continue;
      this.#cosines.set(source, cosine);
      seqs.push(source);
    }
    return { seqs, isExhaustive: !best.isFull };
  }

  isRelated(seq: number): boolean {
    return this.#cosineOf(seq) >= UNRELATED;
  }

  /** A row that is not embedded yet is taken to match by meaning as well as it does by words. */
  shareOf(seq: number): number {
    const cosine = this.#cosineOf(seq);
    if (Number.isNaN(cosine)) return this.#evidence.words.rows.shareOf(seq);
    return Math.max(0, cosine) / (this.#top ?? 1);
  }

  #cosineOf(seq: number): number {
    const { similarities } = this.#evidence;
    if (!similarities || seq === 0) return NaN;
    let cosine = this.#cosines.get(seq);
    if (cosine === undefined) this.#cosines.set(seq, (cosine = similarities.cosineOf(seq)));
    return cosine;
  }
}
