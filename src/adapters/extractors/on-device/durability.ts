/** Decides whether a statement says something about the user that will still matter next week. */
import { headOf, isGerund, nounPhrase, tenseOf, type Statement } from "./grammar/statement.ts";
import { isAdverb } from "./grammar/tagging.ts";
import {
  hasAny,
  hasPhrase,
  isIn,
  isNoun,
  isPlural,
  isVerb,
  opensWith,
  type Word,
  type Words,
} from "./grammar/words.ts";
import {
  CONDITIONS,
  LISTENER,
  NEGATIONS,
  SPEAKER,
  SPEAKERS_OWN,
  VAGUE,
} from "./lexicon/function-words.ts";
import * as topics from "./lexicon/topics.ts";
import * as verbs from "./lexicon/verbs.ts";

export interface Setting {
  /** Whether the message asks for work. Much of what it says then only sets that work up. */
  readonly isTask: boolean;
}

export function isDurable(statement: Statement, setting: Setting): boolean {
  const { words, subject, verb, complement } = statement;
  if (hasAny(words, LISTENER) || hasAny(words, CONDITIONS)) return false;
  if (isAboutTheTask(statement) || isFleeting(statement)) return false;
  if (hasAny(subject, SPEAKER) || isCompanion(subject)) return isLasting(statement, setting);
  if (hasAny(subject, SPEAKERS_OWN)) return describesBelonging(statement, setting);

  // "Green is my favourite colour", "Rachel is my manager".
  const role = complement.filter((word) => !isAdverb(word));
  const isRole = hasAny(role, topics.ATTRIBUTES) || hasAny(nounPhrase(role), topics.COMPANIONS);
  return (
    verb.lemma === "be" &&
    hasAny(role.slice(0, 3), SPEAKERS_OWN) &&
    isRole &&
    subject.some(isSpecific)
  );
}

export const isCompanion = (phrase: Words) =>
  hasAny(phrase, SPEAKERS_OWN) && isIn(topics.COMPANIONS, headOf(phrase));

function isAboutTheTask(statement: Statement): boolean {
  const { words, verb, subject } = statement;
  if (isHabit(statement) || isIn(verbs.LIKING, verb) || hasAny(subject, topics.ATTRIBUTES))
    return false;
  // Only the head of a compound counts: a "table tennis coach" is no table.
  return words.some(
    (word, i) =>
      word.tag === "NOUN" && isIn(topics.TASK_MATTER, word) && !continuesCompound(words, i + 1),
  );
}

const continuesCompound = (words: Words, i: number) =>
  words[i]?.tag === "NOUN" || (i === words.length - 1 && isGerund(words[i]!));

function isFleeting(statement: Statement): boolean {
  const { words, verb, complement } = statement;
  if (isHabit(statement) || isIn(verbs.LIKING, verb) || isMilestone(statement)) return false;
  const opening = complement.slice(0, 4);
  return (
    hasPhrase(words, topics.FLEETINGLY) ||
    (isIn(verbs.LIGHT, verb) && hasAny(opening, topics.PASSING))
  );
}

function isLasting(statement: Statement, setting: Setting): boolean {
  const { verb, auxiliaries, complement } = statement;
  const tense = tenseOf(statement);
  if (tense === "modal")
    return hasAny(auxiliaries, CAN) && isIn(verbs.ABILITIES, verb) && hasSubstance(statement);
  if (tense === "future")
    return isDated(statement) && hasSubstance(statement) && !isIn(verbs.TINKERING, verb);
  if (verb.normal === "used" && complement[0]?.normal === "to") return complement.length > 1;
  if (verb.lemma === "be") return isLastingState(statement);
  if (isIn(verbs.MENTAL, verb) && complement[0]?.normal !== "after") return false;
  if (isIn(verbs.WANTING, verb) || !hasSubstance(statement)) return false;
  if (complement[0]?.normal === "to" && isVerb(complement[1])) {
    if (verb.lemma === "try") return isIn(verbs.STRIVINGS, complement[1]) || isHabit(statement);
    if (verb.lemma === "have") return isHabit(statement);
  }
  if (isHabit(statement) || isMilestone(statement)) return true;
  if (isIn(verbs.TINKERING, verb)) return false;

  switch (tense) {
    case "present":
      return !(verb.lemma === "keep" && complement[0] && isGerund(complement[0]));
    case "progressive":
      return (
        isIn(verbs.UNDERTAKINGS, verb) || isDated(statement) || hasAny(complement, topics.PROJECTS)
      );
    case "perfect":
      return (
        !setting.isTask ||
        isAnchored(statement) ||
        isGerund(verb) ||
        complement.some(({ tag }) => tag === "NUM")
      );
    case "past":
      return !setting.isTask || isAnchored(statement);
  }
}

const CAN = new Set(["can"]);

/** "I am…": a role, a trait, an age or a place, and not a mood. */
function isLastingState(statement: Statement): boolean {
  const predicate = statement.complement.slice(
    Math.max(
      0,
      statement.complement.findIndex((word) => !isAdverb(word) || isIn(topics.TRAITS, word)),
    ),
  );
  const [first] = predicate;
  if (!first) return false;
  if (hasAny(predicate.slice(0, 2), topics.TRAITS) || first.tag === "NUM" || first.tag === "PROPN")
    return true;
  if (opensWith(predicate, topics.LEANINGS)) return predicate.some(isSpecific);
  if (first.tag === "ADP")
    return isDated(statement) || isHabit(statement) || predicate.some(({ tag }) => tag === "PROPN");
  const role = nounPhrase(predicate);
  if (first.tag === "DET")
    return (
      (role.length > 0 ? role : predicate).some(isSpecific) ||
      (predicate[2]?.normal === "of" && predicate.some(isSpecific))
    );
  return (
    (first.tag === "NOUN" && predicate[1]?.normal === "of") ||
    (isHabit(statement) && hasSubstance(statement))
  );
}

/** "My car is a Volvo" lasts. "My car won't start" does not. */
function describesBelonging(statement: Statement, setting: Setting): boolean {
  const { subject, verb, complement } = statement;
  if (tenseOf(statement) === "modal" || complement.length === 0) return false;
  if (hasAny(subject, topics.FAVOURITES) || isIn(topics.IDENTIFIERS, headOf(subject)))
    return verb.lemma === "be";
  if (!subject.some(isSpecific)) return false;
  if (isIn(topics.ATTRIBUTES, headOf(subject)))
    return (verb.lemma === "be" && complement[0]?.normal === "to") || isLasting(statement, setting);
  if (hasAny(statement.auxiliaries, NEGATIONS)) return false;
  return verb.lemma === "be"
    ? isLastingState(statement)
    : !setting.isTask && isAnchored(statement) && isLasting(statement, setting);
}

const isTimeWord = (word: Word) =>
  [topics.PERIODS, topics.HOURS, topics.WEEKDAYS].some((set) => isIn(set, word));

const isSpecific = (word: Word) =>
  (isNoun(word) && !isIn(VAGUE, word)) || isIn(topics.TRAITS, word);

const hasSubstance = ({ verb, complement }: Statement) =>
  complement.some(isSpecific) ||
  isIn(verbs.SELF_SUFFICIENT, verb) ||
  ((isIn(verbs.LIKING, verb) || verb.lemma === "work") &&
    complement.some(({ tag }) => /VERB|ADV|ADJ/.test(tag))) ||
  complement.some((word) => isIn(verbs.SELF_SUFFICIENT, word));

const isHabit = ({ words }: Statement) =>
  hasAny(words, topics.HABITUALLY) ||
  words.some(
    (word, i) =>
      isTimeWord(word) &&
      (/^(?:a|per|each)$/.test(words[i - 1]?.normal ?? "")
        ? i > 3 && /^(?:times|once|twice|days|hours)$/.test(words[i - 2]!.normal)
        : word.normal.endsWith("s") &&
          (isIn(topics.WEEKDAYS, word) || /^(?:on|most)$/.test(words[i - 1]?.normal ?? ""))),
  );

const isMilestone = ({ verb, complement }: Statement) =>
  isIn(verbs.LIFE_EVENTS, verb) ||
  (isIn(verbs.LIGHT, verb) && hasAny(complement.slice(0, 2), topics.TRAITS) && !isPlural(verb));

export const isDated = ({ words }: Statement) =>
  words.some(
    (word) =>
      isIn(topics.PERIODS, word) ||
      isIn(topics.WEEKDAYS, word) ||
      (isIn(topics.MONTHS, word) && !isVerb(word)) ||
      /^(?:yesterday|recently|ago|(?:19|20)\d\d)$/.test(word.normal),
  );

/** Tied to a time, a name or somebody close, and so more than a step in the task. */
const isAnchored = (statement: Statement) =>
  isDated(statement) ||
  hasAny(statement.words, topics.COMPANIONS) ||
  statement.complement.some(
    (word, i, all) => word.tag === "PROPN" && /^(?:at|in|to|from)$/.test(all[i - 1]?.normal ?? ""),
  );
