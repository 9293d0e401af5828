import { Best, type IsAllowed } from "../best.ts";
import { ROW } from "../segments/segment.ts";
import type { Evidence } from "./evidence.ts";

/** Below this cosine, two texts have no more in common than any two. */
const UNRELATED = 0.2;
/** Beside a good match, less will do. */
const UNRELATED_NEIGHBOUR = 0.1;
/** A weaker best match is not scaled up to look like a good one. */
const LEAST_TOP = 0.3;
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

  /** The nearest allowed rows, and in the first search those that the nearest memories came from. */
  search(depth: number, isAllowed: IsAllowed): { seqs: number[]; isExhaustive: boolean } {
    const best = this.#nearest(depth, isAllowed);
    const seqs = best.ranked();
    if (this.#top === undefined) {
      const sources = this.#followRoutes().filter(isAllowed);
      const leaders = [...seqs.slice(0, 1), ...sources];
      this.#top = Math.max(LEAST_TOP, ...leaders.map((seq) => this.#cosineOf(seq)));
      seqs.push(...sources);
    }
    return { seqs, isExhaustive: !best.isFull };
  }

  isFaintlyRelated(seq: number): boolean {
    return this.#cosineOf(seq) >= UNRELATED_NEIGHBOUR;
  }

  /** A row that is not embedded yet is taken to match by meaning as well as it does by words. */
  shareOf(seq: number): number {
    const cosine = this.#cosineOf(seq);
    if (Number.isNaN(cosine)) return this.#evidence.words.rows.shareOf(seq);
    return Math.max(0, cosine) / (this.#top ?? 1);
  }

  #nearest(size: number, isAllowed: IsAllowed): Best {
    const best = new Best(size, UNRELATED);
    this.#evidence.similarities?.propose(best, isAllowed);
    return best;
  }

  /** Lends the cosines of the nearest memories to their sources, and returns those that gained. */
  #followRoutes(): number[] {
    const { catalog } = this.#evidence;
    if (catalog.turns === 0 || catalog.turns === catalog.rows) return [];
    const memories = this.#nearest(ROUTES, (seq) => catalog.kinds[seq] === ROW.memory);
    return memories.ranked().flatMap((memory) => {
      const [source, cosine] = [catalog.sourceOf(memory), this.#cosineOf(memory)];
      if (!source || this.#cosineOf(source) >= cosine) return [];
      this.#cosines.set(source, cosine);
      return [source];
    });
  }

  #cosineOf(seq: number): number {
    const { similarities } = this.#evidence;
    if (!similarities || seq === 0) return NaN;
    let cosine = this.#cosines.get(seq);
    if (cosine === undefined) this.#cosines.set(seq, (cosine = similarities.cosineOf(seq)));
    return cosine;
  }
}
