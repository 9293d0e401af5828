/** Tagging is most of the cost, so these choose what to tag from the bare words. */
import { wordSet } from "../../../domain/wording/word-lists.ts";
import { withoutOpeners } from "./grammar/clauses.ts";
import { hasAny, hasPhrase, isIn, type Words } from "./grammar/words.ts";
import * as cues from "./lexicon/cues.ts";
import { AUXILIARIES, FIRST_PERSON, QUESTION_WORDS } from "./lexicon/function-words.ts";
import { phrases } from "./lexicon/notation.ts";
import { HABITUALLY } from "./lexicon/times.ts";
import { COMMANDS } from "./lexicon/verbs.ts";

const CUES = [
  ...cues.REMEMBER,
  ...cues.FORGET,
  ...cues.FROM_MEMORY,
  ...cues.WHAT_WAS_KEPT,
  ...cues.CORRECTING,
  ...cues.STANDING,
  ...cues.EVERY_ANSWER,
  ...phrases("as a|an, stop"),
];
/** With these, a speaker may have left out "I". */
const ELIDING = new Set([
  ...HABITUALLY,
  ...wordSet("been had just recently finally still love hate"),
]);
const THIRD_PERSON = wordSet("he him his she her they them");
const AFTER_PAST_VERB = /^(?:to|a|an|some|up)$/;

/** In a message of up to this many sentences, each may explain another. */
const SHORT_MESSAGE_SENTENCES = 8;

function mayHoldFinding(sentence: Words): boolean {
  if (hasAny(sentence, FIRST_PERSON) || hasPhrase(sentence, CUES)) return true;
  const [first, second] = withoutOpeners(sentence);
  if (isIn(QUESTION_WORDS, first) || (isIn(AUXILIARIES, first) && !isIn(ELIDING, first)))
    return false;
  if (isIn(COMMANDS, first)) return false;
  return hasAny(sentence, ELIDING) || AFTER_PAST_VERB.test(second?.normal ?? "");
}

/** A reply can state a fact in the words of the turn before: "Bergen", "She is six". */
const mayLeanOnTurn = (sentence: Words) =>
  hasAny(sentence, THIRD_PERSON) || sentence.some(({ normal }) => /^(?:not|it)$/.test(normal));

/** The sentences that could hold a finding, with those that are needed to read them. */
export function worthTagging(sentences: readonly Words[], turnBefore: string | undefined): Words[] {
  const holds = sentences.map(mayHoldFinding);
  const isShort = sentences.length <= SHORT_MESSAGE_SENTENCES;
  const isReply =
    turnBefore !== undefined &&
    (turnBefore.includes("?") || (isShort && sentences.some(mayLeanOnTurn)));
  if (!isReply && !holds.includes(true)) return [];
  // The ends of a message show what it is for.
  return sentences.filter(
    (_, i) =>
      isShort || i === 0 || i === sentences.length - 1 || holds[i - 1] || holds[i] || holds[i + 1],
  );
}
