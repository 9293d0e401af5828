/** Saves the sound start of a statement whose end leans on the conversation. */
import { isSpecific, isTime } from "./evidence.ts";
import { parse, type Statement } from "./grammar/statement.ts";
import { hasAny, isIn, isNoun, isVerb, trimmed, type Words } from "./grammar/words.ts";
import {
  ANAPHORS,
  CONDITIONS,
  LISTENER,
  NEGATIONS,
  POINTERS,
  SUBJECT_PRONOUNS,
  TAIL_OPENERS,
} from "./lexicon/function-words.ts";

/** "I have 37 coins in that collection" without its last phrase. */
export function shortened(statement: Statement): Statement | undefined {
  const { words, complement } = statement;
  // A denial or a condition holds only as a whole.
  if (hasAny(words, CONDITIONS) || hasAny(statement.auxiliaries, NEGATIONS)) return undefined;
  const leaning = complement.findIndex(
    (word, i) =>
      isIn(LISTENER, word) ||
      isIn(ANAPHORS, word) ||
      (isIn(POINTERS, word) && !isTime(complement[i + 1])),
  );
  const cut = complement.findLastIndex(
    (word, i) =>
      i <= leaning &&
      isNoun(complement[i - 1]) &&
      (word.tag === "PUNCT" ||
        isIn(TAIL_OPENERS, word) ||
        (isIn(SUBJECT_PRONOUNS, word) && isVerb(complement[i + 1]))),
  );
  const kept: Words = trimmed(complement.slice(0, Math.max(0, cut)));
  return kept.some((word) => isSpecific(word) && !isTime(word))
    ? parse([...words.slice(0, -complement.length), ...kept])
    : undefined;
}
