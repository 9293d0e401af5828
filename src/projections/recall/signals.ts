/** What ranking weighs. Each signal runs from 0 to about 1; docs/performance.md has their method. */
export const WEIGHTS = {
  /** The query's words in the row, the turns around it, its conversation and the question before it. */
  words: 1,
  wordsNearby: 2.5,
  wordsInConversation: 1,
  answersWords: 1,
  /** It brings the query's words up, where later turns only repeat them. */
  raisesWords: 1,
  /** The cosine of the row or a fact distilled from it, and likewise of its surroundings. */
  meaning: 2.5,
  meaningNearby: 3,
  answersMeaning: 0.5,
  namedSpeaker: 2,
  /** "My hobbies" names a speaker too: the user, and not the assistant. */
  byAsker: 1,
  /** Said at a time that the query names, and said then or in the week after. */
  atNamedTime: 2.5,
  aroundNamedTime: 2.5,
  /** It holds what the question asks for: a time, or a name. */
  tellsWhen: 1,
  tellsWhich: 1,
  hasNumber: 0.5,
  firstPerson: 0.5,
  opensConversation: 0.5,
  isNoQuestion: 0.5,
  isMemory: 1.5,
};

export type Signals = Record<keyof typeof WEIGHTS, number>;

export const SIGNALS = Object.keys(WEIGHTS) as (keyof Signals)[];

/** The rows list their signals in one order, since looking each up by name is slow. */
export function weigh(rows: readonly Signals[]): number[] {
  const weights = Object.keys(rows[0] ?? {}).map((name) => WEIGHTS[name as keyof Signals]);
  return rows.map((row) =>
    Object.values(row).reduce((sum, value, i) => sum + weights[i]! * value, 0),
  );
}

/** The weight at which a score reaches 1 − 1/e. */
const SCORE_SCALE = 10;

/** From 0 to 1. */
export const scoreOf = (weight: number): number => 1 - Math.exp(-weight / SCORE_SCALE);
