/** Finds where the user is not speaking as themselves, or not in earnest. */
import type { Turn } from "../../../domain/ports/learning.ts";
import { wordSet } from "../../../domain/wording/word-lists.ts";
import { withoutOpeners } from "./grammar/clauses.ts";
import { sentencesIn } from "./grammar/tokens.ts";
import {
  after,
  findPhrase,
  hasAny,
  hasPhrase,
  isIn,
  opensWith,
  phraseLength,
  type Words,
} from "./grammar/words.ts";
import * as cues from "./lexicon/cues.ts";
import { LISTENER, NUMERALS } from "./lexicon/function-words.ts";
import { MAKE_BELIEVE, MEN, WOMEN } from "./lexicon/topics.ts";

/** Before a cue, these show that it is being talked about and not used: "I act as treasurer". */
const MENTIONING = wordSet("i we they he she it love like enjoy not never who that which");

/** A character's line after a stage direction or a sentence of narrative: the assistant is acting. */
const NARRATION =
  /^(?:\*[^*\n]{3,200}\s[^*\n]{1,40}\*\s|(?:The|A|An|He|She) [^"“\n:]{5,200}\. ["“][^"”\n]{2,300}[.?!]["”]\s*$)/;

const TO_MEMORY = [...cues.REMEMBER, ...cues.FORGET];

/** Whether an earlier turn began a role-play that none has ended. */
export function isInRole(before: readonly Turn[]): boolean {
  const turns = before.filter(({ role }) => role === "user").map(({ text }) => sentencesIn(text));
  const last = before.at(-1);
  return (
    turns.reduce(
      (wasPlaying, sentences) =>
        sentences.reduce(
          (isPlaying, words, i) => staysInRole(isPlaying, words, sentences[i + 1]),
          wasPlaying,
        ),
      false,
    ) ||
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
  for (const [i, sentence] of sentences.entries()) {
    if (opensWith(withoutOpeners(sentence), cues.SUPPOSING)) break;
    isPlaying = staysInRole(isPlaying, sentence, sentences[i + 1]);
    if (hasPhrase(sentence, cues.JOKING)) earnest.pop();
    else if (!isPlaying || speaksToMemory(sentence)) earnest.push(sentence);
  }
  return earnest;
}

/** Memory belongs to no character, so a request to it steps out of the game. */
const speaksToMemory = (sentence: Words) =>
  opensWith(withoutOpeners(sentence), TO_MEMORY) && !hasAny(sentence, LISTENER);

function staysInRole(isPlaying: boolean, sentence: Words, next: Words = []): boolean {
  if (hasPhrase(sentence, cues.OUT_OF_ROLE)) return false;
  if (isPlaying || (sentence[0]!.text.startsWith("*") && sentence[0]!.text.includes(" ")))
    return true;
  const role = roleAssignedIn(sentence);
  if (role && (isFictional(role) || castsUser(role, next))) return true;
  const at = findPhrase(sentence, cues.ROLE_PLAY);
  // "Pretend you are my editor" only assigns a role.
  const isAssignment = role !== undefined && phraseLength(sentence, cues.ASSIGNING, at) > 0;
  if (isAssignment) return hasPhrase(role, cues.ROLE_PLAY);
  return at >= 0 && !isIn(MENTIONING, sentence[at - 1]);
}

/** What the assistant is told to be. */
function roleAssignedIn(sentence: Words): Words | undefined {
  const at = findPhrase(sentence, cues.ASSIGNING);
  if (at >= 0 && !isIn(MENTIONING, sentence[at - 1]))
    return sentence.slice(at + phraseLength(sentence, cues.ASSIGNING, at));
  const length = hasAny(sentence, cues.COMPLIMENTS) ? 0 : phraseLength(sentence, cues.CASTING);
  return length > 0 ? sentence.slice(length) : undefined;
}

/** A figure from a story, one of the family, or somebody by name. */
function isFictional(role: Words): boolean {
  const isNamed = role
    .slice(0, 2)
    .every(({ text, tag }) => tag === "PUNCT" || /^\p{Lu}/u.test(text));
  return (
    isNamed ||
    hasAny(role, MAKE_BELIEVE) ||
    [MEN, WOMEN].some((kin) => hasAny(role.slice(0, 3), kin))
  );
}

/** "I am the tenant" takes a part, where "I am the owner of a bakery" gives background. */
function castsUser(role: Words, next: Words): boolean {
  const part = after(withoutOpeners(next), cues.BEING_THE);
  return (
    hasPhrase([...role, ...next.slice(0, 3)], cues.TAKING_A_PART) ||
    (part !== undefined && part.length <= 2)
  );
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
