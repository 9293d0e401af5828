/** Each index proposes its best rows, and only those are weighed by every signal. */
import { Best, type IsAllowed } from "../best.ts";
import { BEFORE, WINDOW } from "../lexical/catalog.ts";
import { surroundingsOf, withinReach } from "../lexical/surroundings.ts";
import { ROW } from "../segments/segment.ts";
import { CUE } from "../text/cues.ts";
import type { Evidence } from "./evidence.ts";
import { Meaning } from "./meaning.ts";
import { type Signals, weigh } from "./signals.ts";

/** A query of this many terms is unlikely to have them all in one turn. */
const MANY_TERMS = 4;
/** Of the rows that an index proposes, the best part bring the turns around them. */
const WITH_NEIGHBOURS = 1 / 4;

interface Candidate {
  readonly seq: number;
  readonly signals: Signals;
  readonly weight: number;
}

export class Ranking {
  readonly #evidence: Evidence;
  readonly #isAllowed: IsAllowed;
  readonly #meaning: Meaning;
  readonly #proposed = new Set<number>();

  constructor(evidence: Evidence, isAllowed: IsAllowed) {
    this.#evidence = evidence;
    this.#isAllowed = isAllowed;
    this.#meaning = new Meaning(evidence);
  }

  /**
   * The best `depth` rows by each kind of evidence, best first, without those that it gave before.
   * `isExhaustive` says that a greater depth would find no more.
   */
  next(depth: number): { ranked: Candidate[]; isExhaustive: boolean } {
    const { query, catalog, isAroundNamedTime } = this.#evidence;
    const isAllowed = this.#isAllowed;
    const isThen = (seq: number) => isAroundNamedTime(seq) && isAllowed(seq);
    const pools = [this.#byWords(depth, isAllowed), this.#meaning.search(depth, isAllowed)];
    if (query.periods.length > 0) {
      pools.push(this.#byWords(depth, isThen), this.#meaning.search(depth, isThen));
    }

    const seqs: number[] = [];
    const consider = (seq: number) => {
      if (!seq || this.#proposed.has(seq) || !isAllowed(seq) || !this.#hasEvidence(seq)) return;
      this.#proposed.add(seq);
      seqs.push(seq);
    };
    for (const pool of pools) {
      pool.seqs.forEach(consider);
      const leading = pool.seqs.slice(0, depth * WITH_NEIGHBOURS);
      const windows = catalog.windowsOf(leading);
      for (const row of leading.keys()) withinReach(windows, row).forEach(consider);
    }
    const signals = this.#signalsOf(seqs);
    const candidates = weigh(signals).map((weight, row) => ({
      seq: seqs[row]!,
      signals: signals[row]!,
      weight,
    }));
    return {
      ranked: candidates.toSorted((a, b) => b.weight - a.weight || b.seq - a.seq),
      isExhaustive: pools.every((pool) => pool.isExhaustive),
    };
  }

  /** A question that matches proposes its answer too. */
  #byWords(depth: number, isAllowed: IsAllowed) {
    const { words, catalog } = this.#evidence;
    const { rows, conversations } = words;
    const best = new Best(depth);
    for (const seq of rows.touched) {
      const conversation = catalog.conversations[seq]!;
      const own = rows.shareOf(seq);
      const score = 2 * own + (conversation ? conversations.shareOf(conversation) : own);
      if (score < best.floor) continue;
      if (isAllowed(seq)) best.offer(seq, score);
      const answer = catalog.cues[seq]! & CUE.asks ? catalog.next[seq]! : 0;
      if (answer && !rows.values[answer] && isAllowed(answer)) best.offer(answer, score);
    }
    return { seqs: best.ranked(), isExhaustive: !best.isFull };
  }

  /** Standing near a match is not enough: a row must match, or answer a question that does. */
  #hasEvidence(seq: number): boolean {
    const { values } = this.#evidence.words.rows;
    return (
      values[seq]! > 0 ||
      values[this.#questionBefore(seq)]! > 0 ||
      this.#meaning.isFaintlyRelated(seq)
    );
  }

  #questionBefore(seq: number): number {
    const { previous, cues } = this.#evidence.catalog;
    const before = previous[seq] ?? 0;
    return cues[before]! & CUE.asks ? before : 0;
  }

  #signalsOf(seqs: readonly number[]): Signals[] {
    const evidence = this.#evidence;
    const { query, catalog, words } = evidence;
    const windows = catalog.windowsOf(seqs);
    const { held, nearby, fresh } = surroundingsOf(words, catalog, windows);
    // The items of a list are mentioned one at a time, and far apart.
    const spread = query.asksForList ? 0 : Math.min(1, evidence.subjectTerms / MANY_TERMS);

    return seqs.map((seq, row) => {
      const isMemory = catalog.kinds[seq] === ROW.memory;
      const has = (cue: number) => (catalog.cues[seq]! & cue) !== 0;
      const question = this.#questionBefore(seq);
      const isByNamedSpeaker = evidence.isByNamedSpeaker(seq);
      const isTheirOwn = isByNamedSpeaker || !evidence.namesOneSpeaker;
      let meaningNearby = 0;
      for (const turn of withinReach(windows, row)) {
        meaningNearby = Math.max(meaningNearby, this.#meaning.shareOf(turn));
      }
      // A memory stands alone, and is its own surroundings.
      return {
        words: held[row]!,
        wordsNearby: spread * nearby[row]!,
        wordsInConversation: isMemory
          ? words.rows.shareOf(seq)
          : words.conversations.shareOf(catalog.conversations[seq]!),
        answersWords: words.rows.shareOf(question),
        raisesWords: fresh[row]!,
        meaning: this.#meaning.shareOf(seq),
        meaningNearby,
        answersMeaning: this.#meaning.shareOf(question),
        namedSpeaker: Number(isByNamedSpeaker),
        byAsker: Number(query.isAboutAsker && !has(CUE.fromAssistant)),
        atNamedTime: Number(evidence.isAtNamedTime(seq)),
        aroundNamedTime: Number(evidence.isAroundNamedTime(seq)),
        tellsWhen: Number(query.asksWhen && has(CUE.time)),
        tellsWhich: Number(query.asksForName && has(CUE.name)),
        hasNumber: Number(has(CUE.number)),
        firstPerson: Number(isTheirOwn && (isMemory || has(CUE.firstPerson))),
        opensConversation: Number(windows[row * WINDOW + BEFORE - 2] === 0),
        isNoQuestion: Number(!has(CUE.endsAsking)),
        isMemory: Number(isMemory),
      };
    });
  }
}
