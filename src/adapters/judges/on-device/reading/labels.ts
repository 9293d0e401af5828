import { LABELLING } from "../lexicon/labels.ts";
import { isNoun, isNumber, isTime, isTopical, type Word } from "./words.ts";

/** A number that names a thing and counts nothing: "room 12", "ticket #41", "3. Buy milk". */
export interface Label {
  /** The term of the word that it follows, or "" at the start of a text. */
  readonly of: string;
  readonly number: string;
}

export const labelsIn = (words: readonly Word[]): Label[] =>
  words.flatMap((word, i) =>
    isLabelAt(words, i) ? [{ of: words[i - 1]?.term ?? "", number: word.normal }] : [],
  );

function isLabelAt(words: readonly Word[], i: number): boolean {
  const [previous, word, next] = [words[i - 1], words[i]!, words[i + 1]];
  if (/^#\d/.test(word.normal)) return true;
  if (!isNumber(word) || /:|[ap]m$/.test(word.normal)) return false;
  if (!previous) return next !== undefined && ".):".includes(next.normal);
  return followsItsNoun(previous, next);
}

/** In "I give the cat 2 pills" the number belongs to the word after it. */
export function followsItsNoun(previous: Word | undefined, next: Word | undefined): boolean {
  if (!previous || isTime(previous)) return false;
  if (LABELLING.has(previous.normal)) return true;
  const isBeforeUnit =
    next !== undefined && (isTopical(next) || ["times", "time", "%"].includes(next.normal));
  return isNoun(previous) && !isBeforeUnit;
}
