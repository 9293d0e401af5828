/** Blends what the indexes say of each row into one score. Nothing here reads the log. */
import { DAY_MS } from "../../domain/time.ts";
import { type LexicalScores, holdingAll, postingsIn, scoreTerms } from "../lexical/bm25.ts";
import type { Catalog } from "../lexical/catalog.ts";
import { speakerTerm } from "../lexical/facets.ts";
import type { LexicalSnapshot } from "../lexical/index.ts";
import type { Pace } from "../pace.ts";
import { ROW } from "../segments/segment.ts";
import { CUE } from "../text/cues.ts";
import type { Similarities } from "../vector/matrix.ts";
import { Best } from "./best.ts";
import type { Query } from "./query.ts";

/** Each signal runs from 0 to about 1. docs/performance.md says how these were chosen. */
const WEIGHTS = {
  words: 1.5,
  wordsNearby: 3,
  wordsInConversation: 1.5,
  answersWords: 2,
  meaning: 4,
  answersMeaning: 1,
  meaningNearby: 1,
  namedSpeaker: 2.5,
  namedTime: 4,
  tellsWhen: 1.5,
  length: 1.2,
  firstPerson: 0.4,
  opensConversation: 0.4,
  isNoQuestion: 0.5,
  isMemory: 2,
};
export type Signals = Record<keyof typeof WEIGHTS, number>;
const SIGNALS = Object.keys(WEIGHTS) as (keyof Signals)[];

/** Below this cosine, two texts have no more in common than any two. */
const UNRELATED = 0.2;
/** A name says who spoke far more often than it stands in what they said. */
const SPEAKER_NAME_WEIGHT = 0.2;
/** People tell of a day for about a week after it. */
const TOLD_WITHIN = { before: DAY_MS, after: 7 * DAY_MS };
/** The weighted sum at which a score reaches 1 − 1/e. */
const SCORE_SCALE = 10;

export interface Candidate {
  readonly seq: number;
  readonly score: number;
}

interface Evidence {
  /** The query's terms that name a speaker. */
  readonly names: readonly string[];
  readonly words: LexicalScores;
  readonly similarities: Similarities | undefined;
}

export class Ranking {
  readonly #query: Query;
  readonly #catalog: Catalog;
  readonly #words: LexicalScores;
  readonly #cosines: Float32Array;
  readonly #isByNamedSpeaker: (seq: number) => boolean;
  readonly #top: { row: number; window: number; conversation: number; cosine: number };

  static async of(
    query: Query,
    snapshot: LexicalSnapshot,
    similarities: Similarities | undefined,
    pace?: Pace,
  ): Promise<Ranking> {
    const names = query.terms.filter((term) => postingsIn(snapshot, speakerTerm(term)).length > 0);
    const weighted = query.terms.map((term) => ({
      term,
      weight: names.includes(term) ? SPEAKER_NAME_WEIGHT : 1,
    }));
    const words = await scoreTerms(snapshot, weighted, pace);
    return new Ranking(query, snapshot, { names, words, similarities });
  }

  private constructor(
    query: Query,
    snapshot: LexicalSnapshot,
    { names, words, similarities }: Evidence,
  ) {
    this.#query = query;
    this.#catalog = snapshot.catalog;
    this.#words = words;
    this.#cosines = similarities?.cosines ?? new Float32Array(0);
    // Naming two speakers singles out neither, and no row holds both names.
    this.#isByNamedSpeaker = names.length
      ? holdingAll(snapshot, names.map(speakerTerm))
      : () => false;

    let cosine = 2 * UNRELATED;
    for (const value of this.#cosines) if (value > cosine) cosine = value;
    const { rows, windows, conversations } = this.#words;
    this.#top = {
      row: rows.top(),
      window: windows.top(),
      conversation: conversations.top(),
      cosine,
    };
  }

  /**
   * The best `depth` rows by each kind of evidence, best first. `isExhaustive` says that a greater
   * depth would find no more.
   */
  candidates(depth: number, isAllowed: (seq: number) => boolean) {
    const [byWords, byMeaning, byTime] = [new Best(depth), new Best(depth), new Best(depth)];
    const { rows, windows } = this.#words;
    const asksAboutATime = this.#query.periods.length > 0;
    for (const seq of windows.touched) {
      if (!isAllowed(seq) || !this.#hasEvidence(seq)) continue;
      const score = rows.values[seq]! / this.#top.row + windows.values[seq]! / this.#top.window;
      byWords.offer(seq, score);
      if (asksAboutATime && this.#isAtNamedTime(seq)) byTime.offer(seq, score);
    }
    for (let seq = 0; seq < this.#cosines.length; seq++) {
      const cosine = this.#cosines[seq]!;
      if (!(cosine >= UNRELATED) || !isAllowed(seq)) continue;
      byMeaning.offer(seq, cosine);
      if (asksAboutATime && !windows.values[seq] && this.#isAtNamedTime(seq))
        byTime.offer(seq, cosine);
    }

    const pools = [byWords, byMeaning, byTime];
    const ranked = [...new Set(pools.flatMap((pool) => pool.seqs()))]
      .map((seq): Candidate => ({ seq, score: scoreOf(this.signals(seq)) }))
      .toSorted((a, b) => b.score - a.score || b.seq - a.seq);
    return { ranked, isExhaustive: !pools.some((pool) => pool.overflowed) };
  }

  signals(seq: number): Signals {
    const { kinds, lengths, cues, previous, next, conversations } = this.#catalog;
    const isMemory = kinds[seq] === ROW.memory;
    const [before = 0, after = 0, cue = 0] = [previous[seq], next[seq], cues[seq]];
    const question = this.#questionBefore(seq);
    const words = this.#wordsOf(seq);
    const meaning = this.#meaningOf(seq);
    const inConversation = this.#words.conversations.values[conversations[seq] ?? 0] ?? 0;
    // A memory stands alone, and is its own surroundings.
    return {
      words,
      wordsNearby: isMemory ? words : (this.#words.windows.values[seq] ?? 0) / this.#top.window,
      wordsInConversation: isMemory ? words : inConversation / this.#top.conversation,
      answersWords: this.#wordsOf(question),
      meaning,
      answersMeaning: this.#meaningOf(question),
      meaningNearby: isMemory ? meaning : (this.#meaningOf(before) + this.#meaningOf(after)) / 2,
      namedSpeaker: Number(this.#isByNamedSpeaker(seq)),
      namedTime: Number(this.#isAtNamedTime(seq)),
      tellsWhen: Number(this.#query.asksWhen && (cue & CUE.time) !== 0),
      length: isMemory ? 1 : Math.min(1.2, Math.log1p(lengths[seq] ?? 0) / 3),
      firstPerson: Number(isMemory || (cue & CUE.firstPerson) !== 0),
      opensConversation: Number(isMemory || !before || !previous[before]),
      isNoQuestion: Number((cue & CUE.endsAsking) === 0),
      isMemory: Number(isMemory),
    };
  }

  /** Standing near a match is not enough: a row must match, or answer a question that does. */
  #hasEvidence(seq: number): boolean {
    const { values } = this.#words.rows;
    return (
      values[seq]! > 0 || values[this.#questionBefore(seq)]! > 0 || this.#cosines[seq]! >= UNRELATED
    );
  }

  #questionBefore(seq: number): number {
    const before = this.#catalog.previous[seq] ?? 0;
    return this.#catalog.cues[before]! & CUE.asks ? before : 0;
  }

  #wordsOf(seq: number): number {
    return (this.#words.rows.values[seq] ?? 0) / this.#top.row;
  }

  /** A row that is not embedded yet is taken to match by meaning as well as it does by words. */
  #meaningOf(seq: number): number {
    const cosine = this.#cosines[seq] ?? NaN;
    return Number.isNaN(cosine) ? this.#wordsOf(seq) : Math.max(0, cosine) / this.#top.cosine;
  }

  #isAtNamedTime(seq: number): boolean {
    const time = this.#catalog.times[seq]!;
    return this.#query.periods.some(
      ({ start, end }) => time >= start - TOLD_WITHIN.before && time < end + TOLD_WITHIN.after,
    );
  }
}

const scoreOf = (signals: Signals): number =>
  1 -
  Math.exp(-SIGNALS.reduce((sum, name) => sum + WEIGHTS[name] * signals[name], 0) / SCORE_SCALE);
