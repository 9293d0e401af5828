/** What ranking weighs. Each signal runs from 0 to about 1; docs/performance.md has their method. */
export const WEIGHTS = {
  /** BM25 of the row, the turns around it, its conversation, and the question that it follows. */
  words: 0.5,
  wordsNearby: 2,
  wordsSpread: 1.5,
  wordsInConversation: 1,
  answersWords: 1,
  /** It brings the query's words up, where later turns only repeat them. */
  raisesWords: 0.5,
  /** The cosine of the row or a fact distilled from it, and likewise of its surroundings. */
  meaning: 2.5,
  meaningNearby: 2.5,
  answersMeaning: 0.5,
  namedSpeaker: 2.5,
  /** Said at a time that the query names, and said then or in the week after. */
  atNamedTime: 2.5,
  aroundNamedTime: 2.5,
  /** It holds what the question asks for: a time, or a name. */
  tellsWhen: 1.2,
  tellsWhich: 1,
  length: 1.2,
  firstPerson: 0.6,
  opensConversation: 0.5,
  isNoQuestion: 0.5,
  isMemory: 2,
};

export type Signals = Record<keyof typeof WEIGHTS, number>;

export const SIGNALS = Object.keys(WEIGHTS) as (keyof Signals)[];

export const weighed = (signals: Signals): number =>
  SIGNALS.reduce((sum, name) => sum + WEIGHTS[name] * signals[name], 0);

/** The weight at which a score reaches 1 − 1/e. */
const SCORE_SCALE = 10;

/** From 0 to 1. */
export const scoreOf = (weight: number): number => 1 - Math.exp(-weight / SCORE_SCALE);
