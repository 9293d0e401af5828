/** Signs, in a statement's wording, of how long it will hold. */
import { headOf, isGerund, isPastForm, type Statement } from "./grammar/statement.ts";
import { hasAny, hasPhrase, isIn, isNoun, isVerb, type Word, type Words } from "./grammar/words.ts";
import { ORDINALS, SPEAKERS_OWN, VAGUE } from "./lexicon/function-words.ts";
import * as times from "./lexicon/times.ts";
import * as topics from "./lexicon/topics.ts";
import * as verbs from "./lexicon/verbs.ts";

const AILMENT = /(?:itis|osis|emia|phobia|algia|somnia)$/;

export const isTime = (word: Word | undefined) =>
  !isVerb(word) &&
  [times.PERIODS, times.HOURS, times.WEEKDAYS, times.MONTHS].some((set) => isIn(set, word));

export const isName = (word: Word) => word.tag === "PROPN" && !isTime(word);
export const isNumber = (word: Word) => word.tag === "NUM" && word.normal !== "one";
export const isOrdinal = ({ normal }: Word) =>
  ORDINALS.has(normal) || /^\d+(?:st|nd|rd|th)$/.test(normal);
export const isTrait = (word: Word) => isIn(topics.TRAITS, word) || AILMENT.test(word.normal);
export const isSpecific = (word: Word) => (isNoun(word) && !isIn(VAGUE, word)) || isTrait(word);

export const isCompanion = (phrase: Words) =>
  hasAny(phrase, SPEAKERS_OWN) && isIn(topics.COMPANIONS, headOf(phrase));

/** Only the head of a compound counts: a "table tennis coach" is no table. */
export const hasTaskMatter = (words: Words) =>
  words.some((word, i) => {
    const next = words[i + 1];
    const modifies = next && (next.tag === "NOUN" || (next === words.at(-1) && isGerund(next)));
    return (
      word.tag === "NOUN" &&
      isIn(topics.TASK_MATTER, word) &&
      (!modifies || isIn(topics.TASK_MATTER, next))
    );
  });

export const hasSubstance = ({ subject, verb, complement }: Statement) =>
  (complement.length > 0 &&
    (isIn(verbs.LIFE_EVENTS, verb) || (subject.some(isSpecific) && !isIn(verbs.LIGHT, verb)))) ||
  complement.some(isSpecific) ||
  complement.some((word, i) => word.tag === "NUM" && complement[i - 1]?.tag === "DET") ||
  hasAny([verb, ...complement], verbs.SELF_SUFFICIENT) ||
  (!isIn(verbs.LIGHT, verb) &&
    complement.some(
      (word) => word.tag === "VERB" && !isIn(verbs.LIGHT, word) && !isPastForm(word),
    )) ||
  (!isIn(verbs.LIGHT, verb) && !isIn(verbs.LIKING, verb) && hasPhrase(complement, times.HOW_OFTEN));

export const isHabit = ({ words }: Statement) =>
  hasAny(words, times.HABITUALLY) ||
  hasPhrase(words, times.RECURRING) ||
  words.some(({ normal }) => normal.endsWith("s") && times.WEEKDAYS.has(normal.slice(0, -1)));

export const isFleeting = ({ words }: Statement) => hasPhrase(words, times.FLEETINGLY);

export const isDated = ({ words }: Statement) =>
  words.some(
    (word) =>
      (isTime(word) && !isIn(times.HOURS, word)) ||
      isIn(times.DATING, word) ||
      /^(?:19|20)\d\d$/.test(word.normal),
  );

/** "I moved to Bergen" is one, and "I moved the button" is not. */
export function isMilestone({ verb, complement }: Statement): boolean {
  if (isIn(verbs.LIGHT, verb) || verb.lemma === "start") {
    return hasAny(complement.slice(0, 4), topics.ACHIEVEMENTS);
  }
  if (isIn(verbs.ACQUIRING, verb))
    return (
      hasAny(complement, topics.POSSESSIONS) ||
      complement.some((word) => isName(word) || word.normal === "new")
    );
  return (
    isIn(verbs.LIFE_EVENTS, verb) && (complement[0]?.normal !== "the" || complement.some(isName))
  );
}

/** Tied to a time, a place or somebody close, and so more than a step in the task. */
export const isAnchored = (statement: Statement) =>
  isDated(statement) ||
  hasAny(statement.words, topics.COMPANIONS) ||
  statement.complement.some(
    (word, i, all) =>
      isName(word) &&
      ((i < 3 && isIn(verbs.ENCOUNTERING, statement.verb) && all[0]?.normal !== "about") ||
        /^(?:at|to)$/.test(all[i - 1]?.normal ?? "")),
  );

/** Too few words after the verb to carry any circumstances. */
export const BRIEF_WORDS = 3;
