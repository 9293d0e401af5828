/** People spread a subject over several turns, so a turn is also scored by the words around it. */
import { idf, type LexicalScores, saturate } from "./bm25.ts";
import { BEFORE, type Catalog, REACH, WINDOW } from "./catalog.ts";

/** Each row that holds a term puts it in about this many windows, since mentions come together. */
const WINDOWS_PER_ROW = 4;
/** Counts are kept in these, since there is one for every event in the log. */
const TENTHS = 10;

/** One value for each window, from 0 to 1. */
export interface Surroundings {
  /** How much of the query the turn holds, with rare terms counting for more. */
  readonly held: Float32Array;
  /** BM25 of the turn and those within reach as one text, against the best of these windows. */
  readonly nearby: Float32Array;
  /** BM25 of the terms that the turn holds and the ones before it do not, against the best row's. */
  readonly fresh: Float32Array;
}

/** `windows` are those of `Catalog.windowsOf`. */
export function surroundingsOf(
  { rows, matches }: LexicalScores,
  catalog: Catalog,
  windows: Uint32Array,
): Surroundings {
  const zeros = () => new Float32Array(windows.length / WINDOW);
  const [held, nearby, fresh] = [zeros(), zeros(), zeros()];
  const lengths = zeros().map((_, row) => relativeLengthOf(catalog, withinReach(windows, row)));
  const worthOfAll = matches.reduce((sum, { worth }) => sum + worth, 0);
  const counts = new Uint16Array(rows.values.length);

  for (const { postings, holding, weight, worth } of matches) {
    for (const { seqs, counts: own, share } of postings) {
      for (let i = 0; i < seqs.length; i++) counts[seqs[i]!]! += share * own[i]! * TENTHS;
    }
    const windowWorth = weight * idf(catalog.rows, WINDOWS_PER_ROW * holding);
    for (let row = 0; row < held.length; row++) {
      let [earlier, near] = [0, 0];
      for (let place = 0; place < WINDOW; place++) {
        const count = counts[windows[row * WINDOW + place]!] ?? 0;
        if (place < BEFORE) earlier += count;
        if (place >= BEFORE - REACH) near += count;
      }
      nearby[row]! += windowWorth * saturate(near / TENTHS, lengths[row]!);
      const seq = windows[row * WINDOW + BEFORE]!;
      const count = (counts[seq] ?? 0) / TENTHS;
      held[row]! += (Math.min(1, count) * worth) / worthOfAll;
      if (earlier > 0) continue;
      const length = catalog.lengths[seq]! / catalog.meanLength;
      fresh[row]! += (worth * saturate(count, length)) / rows.top;
    }
    for (const { seqs } of postings) counts.fill(0, seqs[0], seqs.at(-1)! + 1);
  }
  const top = nearby.reduce((highest, score) => Math.max(highest, score), 0) || 1;
  return { held, nearby: nearby.map((score) => score / top), fresh };
}

/** The row and the turns on either side, with 0 where there is none. */
export const withinReach = (windows: Uint32Array, row: number): Uint32Array =>
  windows.subarray(row * WINDOW + BEFORE - REACH, (row + 1) * WINDOW);

/** Per turn, so that a memory or a short conversation is not favoured for having few of them. */
function relativeLengthOf({ lengths, meanLength }: Catalog, seqs: Uint32Array): number {
  let [length, turns] = [0, 0];
  for (const seq of seqs) {
    length += lengths[seq]!;
    if (seq) turns++;
  }
  return length / Math.max(1, turns) / meanLength;
}
