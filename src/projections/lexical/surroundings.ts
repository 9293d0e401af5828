/** People spread a subject over several turns, so a turn is also scored by the words around it. */
import type { LexicalScores } from "./bm25.ts";
import { BEFORE, WINDOW } from "./catalog.ts";

/** What a term is worth at each place of a window. A turn follows on from the ones before it. */
const CARRIES = [0, 0, 0.5, 0.7, 1, 0.5, 0.35];

/** One value for each window. Scores are shares of the best that any row has alone. */
export interface Surroundings {
  /** How much of the query the turn holds, with rare terms counting for more. */
  readonly held: Float32Array;
  /** A score in which each term counts once, for its best place in the window. */
  readonly nearby: Float32Array;
  /** The score of the terms that the turn holds, and the ones before it do not. */
  readonly fresh: Float32Array;
}

/** `windows` are those of `Catalog.windowsOf`. */
export function surroundingsOf(
  { rows, matches }: LexicalScores,
  windows: Uint32Array,
): Surroundings {
  const count = windows.length / WINDOW;
  const zeros = () => new Float32Array(count);
  const [held, nearby, fresh] = [zeros(), zeros(), zeros()];
  const worthOfAll = matches.reduce((sum, { worth }) => sum + worth, 0);
  const counts = new Uint8Array(rows.values.length);

  for (const match of matches) {
    for (const postings of match.postings) {
      for (let i = 0; i < postings.seqs.length; i++)
        counts[postings.seqs[i]!] = postings.counts[i]!;
    }
    for (let row = 0; row < count; row++) {
      let best = 0;
      let isFirst = true;
      for (let place = 0; place < WINDOW; place++) {
        const seq = windows[row * WINDOW + place]!;
        if (!counts[seq]) continue;
        const share = match.scoreOf(seq, counts[seq]) / rows.top;
        best = Math.max(best, CARRIES[place]! * share);
        if (place === BEFORE) held[row]! += match.worth / worthOfAll;
        if (isFirst && place === BEFORE) fresh[row]! += share;
        isFirst = false;
      }
      nearby[row]! += best;
    }
    for (const { seqs } of match.postings) counts.fill(0, seqs[0], seqs.at(-1)! + 1);
  }
  return { held, nearby, fresh };
}
