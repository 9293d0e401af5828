import type { Pace } from "../pace.ts";
import type { Catalog } from "./catalog.ts";
import type { LexicalSnapshot } from "./index.ts";
import { type Postings, postingsOf } from "./segment.ts";

const K1 = 1.2;
const B = 0.6;
/** A window is a turn with this many on either side. */
const REACH = 2;
/** Of one posting or one window, in the units of `Pace`. */
const COST = 0.2;

export interface WeightedTerm {
  readonly term: string;
  readonly weight: number;
}

/** Sums for a few of many slots, which remember the slots that they touched. */
export class Scores {
  readonly values: Float32Array;
  readonly touched: number[] = [];

  constructor(slots: number) {
    this.values = new Float32Array(slots);
  }

  add(slot: number, amount: number): void {
    if (this.values[slot] === 0) this.touched.push(slot);
    this.values[slot]! += amount;
  }

  /** The highest sum, to divide the others by. */
  top(): number {
    return this.touched.reduce((top, slot) => Math.max(top, this.values[slot]!), 0) || 1;
  }

  clear(): void {
    for (const slot of this.touched) this.values[slot] = 0;
    this.touched.length = 0;
  }
}

/** BM25 of one query at three scales: each row, the turns around it, and its conversation. */
export interface LexicalScores {
  readonly rows: Scores;
  readonly windows: Scores;
  readonly conversations: Scores;
}

export const postingsIn = ({ segments }: LexicalSnapshot, term: string): Postings[] =>
  segments.flatMap((segment) => postingsOf(segment, term) ?? []);

const idf = (all: number, holding: number): number =>
  Math.log(1 + (Math.max(all - holding, 0) + 0.5) / (holding + 0.5));

const saturate = (count: number, relativeLength: number): number =>
  (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));

export async function scoreTerms(
  snapshot: LexicalSnapshot,
  terms: readonly WeightedTerm[],
  pace?: Pace,
): Promise<LexicalScores> {
  const { catalog } = snapshot;
  const { lengths, previous, next, conversationLengths } = catalog;
  const [slots, conversationSlots] = [lengths.length, conversationLengths.length];
  const [rows, windows, inWindow] = [new Scores(slots), new Scores(slots), new Scores(slots)];
  const conversations = new Scores(conversationSlots);
  const inConversation = new Scores(conversationSlots);
  const meanLength = Math.max(1, catalog.totalLength / catalog.rows);
  const meanConversation = Math.max(1, catalog.totalLength / Math.max(1, conversationSlots - 1));

  for (const { term, weight } of terms) {
    const postings = postingsIn(snapshot, term);
    const holding = postings.reduce((sum, { seqs }) => sum + seqs.length, 0);
    const rowWeight = weight * idf(catalog.rows, holding);
    for (const { seqs, counts } of postings) {
      for (let i = 0; i < seqs.length; i++) {
        const [seq, count] = [seqs[i]!, counts[i]!];
        rows.add(seq, rowWeight * saturate(count, lengths[seq]! / meanLength));
        inWindow.add(seq, count);
        for (let n = 0, turn = previous[seq]!; n < REACH && turn; n++, turn = previous[turn]!) {
          inWindow.add(turn, count);
        }
        for (let n = 0, turn = next[seq]!; n < REACH && turn; n++, turn = next[turn]!) {
          inWindow.add(turn, count);
        }
        if (catalog.conversations[seq]) inConversation.add(catalog.conversations[seq], count);
      }
      if (pace?.isDueAfter(COST * seqs.length)) await pace.breathe();
    }

    const windowWeight = weight * idf(catalog.rows, inWindow.touched.length);
    for (const seq of inWindow.touched) {
      const length = meanWindowLength(catalog, seq) / meanLength;
      windows.add(seq, windowWeight * saturate(inWindow.values[seq]!, length));
    }
    const conversationWeight = weight * idf(conversationSlots - 1, inConversation.touched.length);
    for (const slot of inConversation.touched) {
      const length = conversationLengths[slot]! / meanConversation;
      conversations.add(slot, conversationWeight * saturate(inConversation.values[slot]!, length));
    }
    if (pace?.isDueAfter(COST * inWindow.touched.length)) await pace.breathe();
    inWindow.clear();
    inConversation.clear();
  }
  return { rows, windows, conversations };
}

/** Per turn, so that a memory or a short conversation is not favoured for having few of them. */
function meanWindowLength({ lengths, previous, next }: Catalog, seq: number): number {
  let [length, turns] = [lengths[seq]!, 1];
  for (let n = 0, turn = previous[seq]!; n < REACH && turn; n++, turn = previous[turn]!, turns++) {
    length += lengths[turn]!;
  }
  for (let n = 0, turn = next[seq]!; n < REACH && turn; n++, turn = next[turn]!, turns++) {
    length += lengths[turn]!;
  }
  return length / turns;
}

/** For each `seq`, whether its row holds every one of the terms. */
export function holdingAll(
  snapshot: LexicalSnapshot,
  terms: readonly string[],
): (seq: number) => boolean {
  const distinct = [...new Set(terms)];
  if (distinct.length === 0) return () => true;
  const held = new Uint16Array(snapshot.catalog.lengths.length);
  for (const term of distinct) {
    for (const { seqs } of postingsIn(snapshot, term)) for (const seq of seqs) held[seq]!++;
  }
  return (seq) => held[seq] === distinct.length;
}
