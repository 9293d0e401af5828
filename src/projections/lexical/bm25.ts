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

/** Where one term of a query stands, and what it is worth. */
export interface Match {
  readonly postings: readonly Mentions[];
  /** How many rows hold it. */
  readonly holding: number;
  readonly weight: number;
  /** Its weight, times its rarity. */
  readonly worth: number;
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
  const { catalog } = snapshot;
  const count = catalog.conversationLengths.length - 1;
  const meanLength = Math.max(1, catalog.totalLength / Math.max(1, count));
  const rows = new Scores(catalog.lengths.length);
  const [conversations, counts] = [new Scores(count + 1), new Scores(count + 1)];
  const matches = terms.map((term) => matchOf(snapshot, term)).filter(({ holding }) => holding > 0);

  for (const { postings, weight, worth } of matches) {
    for (const mentions of postings) {
      addMentions(mentions, worth, catalog, rows, counts);
      if (pace?.isDueAfter(COST * mentions.seqs.length)) await pace.breathe();
    }
    const conversationWorth = weight * idf(count, counts.touched.length);
    for (const slot of counts.touched) {
      const length = catalog.conversationLengths[slot]! / meanLength;
      conversations.add(slot, conversationWorth * saturate(counts.values[slot]!, length));
    }
    counts.clear();
  }
  return { rows, conversations, matches };
}

function matchOf(
  snapshot: LexicalSnapshot,
  { term, weight, otherForms = [] }: WeightedTerm,
): Match {
  const postings = [term, ...otherForms].flatMap((form) => {
    const share = form === term ? 1 : OTHER_FORM;
    return postingsIn(snapshot, form).map(({ seqs, counts }) => ({ seqs, counts, share }));
  });
  const holding = postings.reduce((sum, { seqs }) => sum + seqs.length, 0);
  return { postings, holding, weight, worth: weight * idf(snapshot.catalog.rows, holding) };
}

/** Scores each row, and counts the mentions in each conversation. */
function addMentions(
  { seqs, counts, share }: Mentions,
  worth: number,
  { lengths, meanLength, conversations }: Catalog,
  rows: Scores,
  inConversations: Scores,
): void {
  for (let i = 0; i < seqs.length; i++) {
    const seq = seqs[i]!;
    const count = share * counts[i]!;
    rows.add(seq, worth * saturate(count, lengths[seq]! / meanLength));
    if (conversations[seq]) inConversations.add(conversations[seq], count);
  }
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
