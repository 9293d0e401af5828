import type { Pace } from "../pace.ts";
import type { Catalog } from "./catalog.ts";
import type { LexicalSnapshot } from "./index.ts";
import { type Postings, postingsOf } from "./segment.ts";

const K1 = 1.2;
const B = 0.6;
/** What "went" counts for, in a search for "go". */
const OTHER_FORM = 0.7;
/** Of one posting, in the units of `Pace`. */
const COST = 0.05;

export interface WeightedTerm {
  readonly term: string;
  readonly weight: number;
  readonly otherForms?: readonly string[];
}

/** Sums for a few of many slots, which remember the slots that they touched. */
class Scores {
  readonly values: Float32Array;
  readonly touched: number[] = [];
  /** The highest sum. */
  top = 0;

  constructor(slots: number) {
    this.values = new Float32Array(slots);
  }

  add(slot: number, amount: number): void {
    if (this.values[slot] === 0) this.touched.push(slot);
    this.values[slot]! += amount;
    if (this.values[slot]! > this.top) this.top = this.values[slot]!;
  }

  /** From 0 to 1. */
  shareOf(slot: number): number {
    return (this.values[slot] ?? 0) / (this.top || 1);
  }

  clear(): void {
    for (const slot of this.touched) this.values[slot] = 0;
    this.touched.length = 0;
  }
}

interface Mentions extends Postings {
  /** What each counts for. */
  readonly share: number;
}

/** Where one term of a query stands, and what it adds to the score of a row that holds it. */
export interface Match {
  readonly postings: readonly Mentions[];
  /** How many rows hold it. */
  readonly holding: number;
  readonly weight: number;
  /** Its weight, times its rarity. */
  readonly worth: number;
  readonly scoreOf: (seq: number, count: number) => number;
}

/** BM25 of one query at two scales: each row, and each conversation. */
export interface LexicalScores {
  readonly rows: Scores;
  readonly conversations: Scores;
  readonly matches: readonly Match[];
}

export const postingsIn = ({ segments }: LexicalSnapshot, term: string): Postings[] =>
  segments.flatMap((segment) => postingsOf(segment, term) ?? []);

export const idf = (all: number, holding: number): number =>
  Math.log(1 + (Math.max(all - holding, 0) + 0.5) / (holding + 0.5));

export const saturate = (count: number, relativeLength: number): number =>
  (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));

export async function scoreTerms(
  snapshot: LexicalSnapshot,
  terms: readonly WeightedTerm[],
  pace?: Pace,
): Promise<LexicalScores> {
  const { lengths, conversations: conversationOf, conversationLengths } = snapshot.catalog;
  const count = conversationLengths.length - 1;
  const meanLength = Math.max(1, snapshot.catalog.totalLength / Math.max(1, count));
  const rows = new Scores(lengths.length);
  const [conversations, mentions] = [new Scores(count + 1), new Scores(count + 1)];
  const matches: Match[] = [];
  const add = (match: Match, { seqs, counts, share }: Mentions): void => {
    for (let i = 0; i < seqs.length; i++) {
      const seq = seqs[i]!;
      rows.add(seq, match.scoreOf(seq, share * counts[i]!));
      if (conversationOf[seq]) mentions.add(conversationOf[seq], share * counts[i]!);
    }
  };

  for (const { term, weight, otherForms = [] } of terms) {
    const postings = [term, ...otherForms].flatMap((form) =>
      postingsIn(snapshot, form).map((each) => ({
        ...each,
        share: form === term ? 1 : OTHER_FORM,
      })),
    );
    if (postings.length === 0) continue;
    const match = matchOf(snapshot.catalog, postings, weight);
    matches.push(match);
    for (const each of postings) {
      add(match, each);
      if (pace?.isDueAfter(COST * each.seqs.length)) await pace.breathe();
    }

    const worth = weight * idf(count, mentions.touched.length);
    for (const slot of mentions.touched) {
      const length = conversationLengths[slot]! / meanLength;
      conversations.add(slot, worth * saturate(mentions.values[slot]!, length));
    }
    mentions.clear();
  }
  return { rows, conversations, matches };
}

function matchOf(catalog: Catalog, postings: readonly Mentions[], weight: number): Match {
  const { lengths, rows, meanLength } = catalog;
  const holding = postings.reduce((sum, { seqs }) => sum + seqs.length, 0);
  const worth = weight * idf(rows, holding);
  const scoreOf = (seq: number, count: number) =>
    worth * saturate(count, lengths[seq]! / meanLength);
  return { postings, holding, weight, worth, scoreOf };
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
    for (const { seqs } of postingsIn(snapshot, term)) {
      for (let i = 0; i < seqs.length; i++) held[seqs[i]!]!++;
    }
  }
  return (seq) => held[seq] === distinct.length;
}
