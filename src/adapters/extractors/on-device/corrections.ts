import { hasTaskMatter } from "./evidence.ts";
import type { Statement } from "./grammar/statement.ts";
import { withoutOpeners } from "./grammar/clauses.ts";
import {
  after,
  findPhrase,
  isIn,
  isVerb,
  phraseLength,
  textOf,
  trimmed,
  type Word,
  type Words,
} from "./grammar/words.ts";
import { CORRECTING, PLACEHOLDER } from "./lexicon/cues.ts";
import { MONTHS, WEEKDAYS } from "./lexicon/times.ts";
import { COMPANIONS } from "./lexicon/topics.ts";

const LONGEST_REPLACEMENT_WORDS = 5;

/** What follows "no, actually" or "I meant", if the sentence opens with such a cue. */
export function afterCorrectionCue(sentence: Words): Words | undefined {
  const at = findPhrase(sentence, CORRECTING);
  if (at < 0 || withoutOpeners(sentence.slice(0, at)).some(({ normal }) => normal !== "no"))
    return undefined;
  const rest = sentence.slice(at + phraseLength(sentence, CORRECTING, at));
  return afterCorrectionCue(rest) ?? rest;
}

export interface Contrast {
  readonly right: Words;
  readonly wrong?: Words;
}

/** Parts "X, not Y". */
export function contrastIn(words: Words): Contrast {
  const at = words.findIndex(
    ({ normal }, i) => normal === "not" && /^[,(-]$/.test(words[i - 1]?.normal ?? ""),
  );
  const wrong = trimmed(words.slice(at + 1));
  const isAlternative =
    at > 0 &&
    wrong.length <= LONGEST_REPLACEMENT_WORDS &&
    !wrong.some(isVerb) &&
    wrong.at(-1)?.normal !== "one" &&
    !/^(?:sure|really|just|only|much|yet|too|that|even|very|so|bad|at)$/.test(
      wrong[0]?.normal ?? "sure",
    );
  return isAlternative ? { right: trimmed(words.slice(0, at)), wrong } : { right: words };
}

export interface Amendment {
  readonly text: string;
  readonly amends: Words;
}

/** Puts the fragment of "I meant Bergen" in its place in one of the statements made before, latest first. */
export function amended(
  { right, wrong }: Contrast,
  earlier: readonly Words[],
): Amendment | undefined {
  const replacement = after(right, PLACEHOLDER) ?? right;
  if (
    replacement.length === 0 ||
    replacement.length > LONGEST_REPLACEMENT_WORDS ||
    replacement.some(isVerb)
  )
    return undefined;
  for (const statement of earlier) {
    const place = wrong ? placeOf(wrong, statement) : placeOfSameSort(replacement, statement);
    if (!place) continue;
    const [start, end] = place;
    const repeats = statement[start - 1]?.normal === replacement[0]!.normal ? 1 : 0;
    const parts = [statement.slice(0, start - repeats), replacement, statement.slice(end)];
    return { text: parts.map(textOf).join(" ").replace(" ,", ","), amends: statement };
  }
  return undefined;
}

type Place = readonly [start: number, end: number];

function placeOf(wrong: Words, statement: Words): Place | undefined {
  const start = statement.findIndex((_, i) =>
    wrong.every((word, j) => statement[i + j]?.normal === word.normal),
  );
  return start < 0 ? undefined : [start, start + wrong.length];
}

/** A name replaces a name and a number a number, where the statement holds just one. */
function placeOfSameSort(replacement: Words, statement: Words): Place | undefined {
  const sort = sortOf(replacement.at(-1)!);
  const fits = (word: Word) => sortOf(word) === sort;
  const [start, end] = [statement.findIndex(fits), statement.findLastIndex(fits) + 1];
  return sort && start >= 0 && statement.slice(start, end).every(fits) ? [start, end] : undefined;
}

function sortOf(word: Word): string | undefined {
  if (isIn(WEEKDAYS, word) || WEEKDAYS.has(word.normal.slice(0, -1))) return "weekday";
  if (isIn(MONTHS, word)) return "month";
  if (isIn(COMPANIONS, word)) return "companion";
  return /PROPN|NUM|NOUN/.test(word.tag) ? word.tag : undefined;
}

/** Whoever corrects a figure in "I need 120 points, not 300" expects it to be kept. */
export const correctsFigure = ({ subject, verb, complement }: Statement): boolean =>
  subject[0]?.normal === "i" &&
  verb.lemma === "need" &&
  complement.some(({ text }) => /\d/.test(text)) &&
  !hasTaskMatter(complement);
