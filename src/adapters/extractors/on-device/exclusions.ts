/** Statements that are no claim about the user's life: suppositions, moods, thoughts and the task. */
import {
  BRIEF_WORDS,
  hasTaskMatter,
  isFleeting,
  isHabit,
  isMilestone,
  isNumber,
  isCompanion,
  touchesLife,
} from "./evidence.ts";
import { isGerund, tenseOf, type Statement } from "./grammar/statement.ts";
import { hasAny, hasPhrase, isIn, opensWith } from "./grammar/words.ts";
import { CONDITIONS, DOUBTS, SPEAKER } from "./lexicon/function-words.ts";
import { THESE_DAYS } from "./lexicon/times.ts";
import * as topics from "./lexicon/topics.ts";
import * as verbs from "./lexicon/verbs.ts";
import type { Register } from "./register.ts";

export function isHypothetical(statement: Statement, register: Register): boolean {
  const { fronted, auxiliaries, verb, words } = statement;
  if (hasAny([...fronted, ...auxiliaries], DOUBTS)) return true;
  if (!hasAny(words, CONDITIONS)) return false;
  // "If it rains I usually drive" is a habit, and no supposition.
  const holdsAnyway =
    !hasAny(fronted, CONDITIONS) || isHabit(statement) || isIn(verbs.LIKING, verb);
  return register !== "personal" || !holdsAnyway || /future|modal/.test(tenseOf(statement));
}

export function isOfTheMoment(statement: Statement, register: Register): boolean {
  const { words, subject, verb, complement } = statement;
  if (isHabit(statement) || isIn(verbs.LIKING, verb) || hasAny(subject, topics.ATTRIBUTES))
    return false;
  if (
    (register !== "personal" || complement.length <= BRIEF_WORDS + 1) &&
    hasTaskMatter(words) &&
    !hasAny(words, topics.ACHIEVEMENTS)
  )
    return true;
  if (isMilestone(statement)) return false;
  // "My cat sleeps all day" is a habit.
  if (isCompanion(subject) && tenseOf(statement) === "present" && !isIn(verbs.LIGHT, verb))
    return false;
  // "I'm just relaxing", "I just had a sandwich".
  const isJustNow =
    statement.auxiliaries.at(-1)?.normal === "just" &&
    ((verb.normal === "had" && !touchesLife(statement)) ||
      (isGerund(verb) && !isIn(verbs.UNDERTAKINGS, verb)));
  if (isJustNow) return true;
  const isPossession =
    verb.lemma === "have" || (statement.auxiliaries[0]?.lemma === "have" && verb.normal === "got");
  const isPassing = isIn(verbs.LIGHT, verb) && hasAny(complement.slice(0, 4), topics.PASSING);
  // In talk about one's life "right now" means "these days", and last night's party is news.
  const isNews =
    register === "personal" &&
    (hasPhrase(words, THESE_DAYS) ||
      (tenseOf(statement) === "past" && verb.lemma !== "be" && !hasAny(words, topics.PASSING)));
  const isOccasion =
    register !== "task" &&
    verb.lemma !== "be" &&
    (register === "personal" || tenseOf(statement) === "past") &&
    (touchesLife(statement) || hasAny(words, topics.COMPANIONS));
  return isPassing || (isFleeting(statement) && !isPossession && !isNews && !isOccasion);
}

export function isPassingThought(statement: Statement, register: Register): boolean {
  const { verb, complement } = statement;
  if (verb.lemma === "need" && register === "personal")
    return !complement[0] || !isNumber(complement[0]);
  if (verb.lemma === "read" && /^(?:that|somewhere)$/.test(complement[0]?.normal ?? ""))
    return true;
  if (isIn(verbs.WANTING, verb)) {
    const isGoal = /^(?:want|intend)$/.test(verb.lemma) && opensWith(complement, verbs.AMBITIONS);
    return register !== "personal" || (hasAny(statement.subject, SPEAKER) && !isGoal);
  }
  if (verb.lemma === "mix" && complement[0]?.normal === "up") return true;
  if (opensWith([verb, ...complement], verbs.NOT_MENTAL)) return false;
  const isOfLife =
    register === "personal" ||
    (register === "neutral" &&
      (touchesLife(statement) || isIn(verbs.LIFE_EVENTS, complement.find(isGerund))));
  if (isOfLife && opensWith([verb, ...complement], verbs.INTENDING)) return false;
  return (
    isIn(verbs.MENTAL, verb) ||
    (verb.lemma === "see" && verb.normal !== "saw" && verb.normal !== "seen" && !isHabit(statement))
  );
}
