/** Signs, in a statement's wording, of how long it will hold. */
import { headOf, isGerund, isPastForm, nounPhrase, type Statement } from "./grammar/statement.ts";
import {
  hasAny,
  hasPhrase,
  opensWith,
  isIn,
  isNoun,
  isVerb,
  type Word,
  type Words,
} from "./grammar/words.ts";
import { NEGATIONS, ORDINALS, SPEAKERS_OWN, VAGUE } from "./lexicon/function-words.ts";
import * as times from "./lexicon/times.ts";
import * as topics from "./lexicon/topics.ts";
import * as verbs from "./lexicon/verbs.ts";

const AILMENT = /(?:itis|osis|emia|phobia|algia|somnia|lepsy|plegia|strophy|thyroidism)$/;

export const isTime = (word: Word | undefined) =>
  !isVerb(word) &&
  [times.PERIODS, times.HOURS, times.WEEKDAYS, times.MONTHS].some((set) => isIn(set, word));

/** A quotation is a name only if it is written as a title. */
export const isName = (word: Word) =>
  word.tag === "PROPN" && !isTime(word) && !/^["“`]\p{Ll}/u.test(word.text);
export const isNumber = (word: Word) => word.tag === "NUM" && word.normal !== "one";
export const isOrdinal = ({ normal }: Word) =>
  ORDINALS.has(normal) || /^\d+(?:st|nd|rd|th)$/.test(normal);
export const isTrait = (word: Word) =>
  isIn(topics.TRAITS, word) || isIn(topics.ILLNESSES, word) || AILMENT.test(word.normal);
export const isSpecific = (word: Word) => (isNoun(word) && !isIn(VAGUE, word)) || isTrait(word);

export const isCompanion = (phrase: Words) =>
  hasAny(phrase, SPEAKERS_OWN) &&
  (isIn(topics.COMPANIONS, headOf(phrase)) || isNamedBelonging(phrase));

/** "My iguana Pickle": what has been given a name is close to the user, whatever it is. */
function isNamedBelonging(phrase: Words): boolean {
  const [kind, name] = phrase.filter(({ tag }) => tag !== "PUNCT").slice(-2);
  return (
    phrase.length > 2 &&
    kind?.tag === "NOUN" &&
    name !== undefined &&
    isName(name) &&
    /^\p{Lu}\p{Ll}+$/u.test(name.text) &&
    ![topics.TASK_MATTER, topics.CREATIONS, topics.POSSESSIONS].some((set) => isIn(set, kind))
  );
}

/** "Shellfish gives me a rash": a kind of thing, in the present, and what it does to the body. */
export const isReaction = ({ subject, auxiliaries, verb, complement }: Statement) =>
  isIn(verbs.CAUSING, verb) &&
  !isPastForm(verb) &&
  !isGerund(verb) &&
  !auxiliaries.some(isVerb) &&
  subject.some(isSpecific) &&
  !subject.some(({ normal }) => /^(?:the|my|your)$/.test(normal)) &&
  !hasAny(subject, topics.TASK_MATTER) &&
  /^(?:me|my)$/.test(complement[0]?.normal ?? "") &&
  hasAny(complement, topics.SYMPTOMS);

/** "I hope to open a bakery", and not "I want to see an example", which asks for one. */
export function isGoal(statement: Statement): boolean {
  const { auxiliaries, verb, complement } = statement;
  const aim = complement.slice(1).find(isVerb);
  const isPastWish =
    isPastForm(verb) && !auxiliaries.some(({ normal }) => /^(?:always|have)$/.test(normal));
  return (
    opensWith([verb, ...complement], verbs.ASPIRING) &&
    aim !== undefined &&
    !isPastWish &&
    !hasAny(auxiliaries, NEGATIONS) &&
    ![verbs.MENTAL, verbs.TINKERING].some(
      (set) => isIn(set, aim) && !/^(?:try|open)$/.test(aim.lemma),
    ) &&
    (!isIn(verbs.COMMANDS, aim) || /^(?:be|start|try|find|teach)$/.test(aim.lemma)) &&
    !hasTaskMatter(complement) &&
    !isFleeting(statement) &&
    hasSubstance(statement)
  );
}

/** "I've always wanted a dog", "I need to find a job", "I might move abroad", "I wish I could sing". */
export function isLongTermWish(statement: Statement): boolean {
  const { auxiliaries, verb, complement } = statement;
  if (hasAny(auxiliaries, NEGATIONS) || hasTaskMatter(complement) || isFleeting(statement))
    return false;
  if (verb.normal === "wish") return complement[0]?.normal === "i" && complement.some(isSpecific);
  if (auxiliaries.some(({ normal }) => normal === "rather")) return hasSubstance(statement);
  const isTentative = auxiliaries[0]?.normal === "might" && !isIn(verbs.MENTAL, verb);
  const isWanted =
    /^(?:want|need)$/.test(verb.lemma) ||
    (auxiliaries[0]?.normal === "would" && isIn(verbs.LIKING, verb));
  const aim = [verb, ...complement.slice(0, 4)].filter(
    (word) => isVerb(word) && word.lemma !== "start",
  );
  return (
    (isTentative || isWanted) &&
    (touchesLife(statement) ||
      (verb.lemma !== "need" && hasAny(complement, topics.COMPANIONS)) ||
      (complement.length > 2 &&
        hasSubstance(statement) &&
        (isHabit(statement) ||
          complement.some(isName) ||
          [verbs.STRIVINGS, verbs.UNDERTAKINGS].some((set) => hasAny(aim, set)))))
  );
}

/** Whether it speaks of work, school, travel, a pastime or something big that is owned. */
export const touchesLife = ({ complement }: Statement) =>
  complement.some(
    (word) => isNoun(word) && [topics.PURSUITS, topics.POSSESSIONS].some((set) => isIn(set, word)),
  );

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

const isActivity = (word: Word | undefined) =>
  word !== undefined && isGerund(word) && !isIn(verbs.EMPTY, word);

export const hasSubstance = ({ subject, verb, complement }: Statement) =>
  (complement.length > 0 &&
    (isIn(verbs.LIFE_EVENTS, verb) || (subject.some(isSpecific) && !isIn(verbs.LIGHT, verb)))) ||
  complement.some(isSpecific) ||
  (isIn(verbs.LIKING, verb) && isActivity(complement[0])) ||
  complement.some((word, i) => isGerund(word) && complement[i - 1]?.normal === "into") ||
  (isCompanion(subject) && complement.some(isVerb)) ||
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

/** "I broke my wrist" and "I left Norrvik", whose verbs otherwise tell of steps in a task. */
export function isUpheaval({ auxiliaries, verb, complement }: Statement): boolean {
  if (
    isGerund(verb) ||
    (verb.normal === verb.lemma && verb.normal !== "hurt") ||
    hasAny(auxiliaries, NEGATIONS)
  )
    return false;
  const object = nounPhrase(complement);
  const end = object.findIndex((word) => isTime(word) || word.normal === "last");
  const named = end < 0 ? object : object.slice(0, end);
  if (isIn(verbs.INJURING, verb))
    return (
      !isIn(topics.TASK_MATTER, named.at(-1)) &&
      complement[0]?.normal === "my" &&
      hasAny(complement.slice(1, 3), topics.BODY_PARTS)
    );
  // "I left Chrome open" and "I left my wife a note" leave nobody.
  const rest = complement.slice(named.length);
  const isWhole =
    rest.length === 0 ||
    rest.slice(0, 3).some(isTime) ||
    /^(?:in|for|to|after)$/.test(rest[0]!.normal);
  const head = named.at(-1);
  return (
    verb.normal === "left" &&
    head !== undefined &&
    isWhole &&
    !/^(?:open|running|on|an?)$/.test(rest[0]?.normal ?? "") &&
    (isName(head) || isIn(topics.AFFILIATIONS, head))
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
