/** Finds where the user is not speaking as themselves, or not in earnest. */
import type { Turn } from "../../../domain/ports/learning.ts";
import { withoutOpeners } from "./grammar/clauses.ts";
import { sentencesIn } from "./grammar/tokens.ts";
import { findPhrase, hasAny, hasPhrase, isIn, opensWith, type Words } from "./grammar/words.ts";
import * as cues from "./lexicon/cues.ts";
import { LISTENER, NUMERALS } from "./lexicon/function-words.ts";
import { wordSet } from "./lexicon/notation.ts";

/** Before a cue, these show that it is being talked about and not used: "I act as treasurer". */
const MENTIONING = wordSet("i we they he she it love like enjoy not never who that which");

/** A character's line after a stage direction or a sentence of narrative: the assistant is acting. */
const NARRATION =
  /^(?:\*[^*\n]{3,200}\s[^*\n]{1,40}\*\s|(?:The|A|An|He|She) [^"“\n:]{5,200}\. ["“][^"”\n]{2,300}[.?!]["”]\s*$)/;

const TO_MEMORY = [...cues.REMEMBER, ...cues.FORGET];

/** Whether an earlier turn began a role-play that none has ended. */
export function isInRole(before: readonly Turn[]): boolean {
  const sentences = before
    .filter(({ role }) => role === "user")
    .flatMap(({ text }) => sentencesIn(text));
  const last = before.at(-1);
  return (
    sentences.reduce(staysInRole, false) ||
    (last?.role === "assistant" && NARRATION.test(last.text))
  );
}

/** The sentences that the user means as true of themselves. */
export function inEarnest(sentences: readonly Words[], startsInRole: boolean): Words[] {
  if (
    isPuzzle(sentences) ||
    sentences.some((words) => opensWith(withoutOpeners(words), cues.OFF_THE_RECORD))
  )
    return [];
  const earnest: Words[] = [];
  let isPlaying = startsInRole;
  for (const sentence of sentences) {
    if (opensWith(withoutOpeners(sentence), cues.SUPPOSING)) break;
    isPlaying = staysInRole(isPlaying, sentence);
    if (hasPhrase(sentence, cues.JOKING)) earnest.pop();
    else if (!isPlaying || speaksToMemory(sentence)) earnest.push(sentence);
  }
  return earnest;
}

/** Memory belongs to no character, so a request to it steps out of the game. */
const speaksToMemory = (sentence: Words) =>
  opensWith(withoutOpeners(sentence), TO_MEMORY) && !hasAny(sentence, LISTENER);

function staysInRole(isPlaying: boolean, sentence: Words): boolean {
  if (hasPhrase(sentence, cues.OUT_OF_ROLE)) return false;
  const at = findPhrase(sentence, cues.ROLE_PLAY);
  const isStageDirection = sentence[0]!.text.startsWith("*") && sentence[0]!.text.includes(" ");
  const casts = opensWith(sentence, cues.CASTING) && !hasAny(sentence, cues.COMPLIMENTS);
  return isPlaying || isStageDirection || casts || (at >= 0 && !isIn(MENTIONING, sentence[at - 1]));
}

/** "I have 5 apples and eat 2. How many are left?" */
function isPuzzle(sentences: readonly Words[]): boolean {
  const question = sentences.find((words) => hasPhrase(words, cues.PUZZLE_QUESTION));
  if (
    !question ||
    question.some(({ normal }) => normal === "should" || normal === "you" || normal === "your")
  )
    return false;
  const numbers = sentences
    .flat()
    .filter(({ normal }) => /^\W?\d/.test(normal) || NUMERALS.has(normal));
  return numbers.length >= 2 || hasPhrase(question, cues.RIDDLE_QUESTION);
}
