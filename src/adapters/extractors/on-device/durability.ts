/**
 * Decides whether a statement says something about the user that will still matter next week.
 * Someone who is talking about their life is believed unless the wording says otherwise. Anywhere
 * else, "I" mostly sets up a request, and the wording has to show that it lasts.
 */
import {
  BRIEF_WORDS,
  hasSubstance,
  hasTaskMatter,
  isAnchored,
  isCompanion,
  isDated,
  isGoal,
  isLongTermWish,
  isHabit,
  isReaction,
  touchesLife,
  isMilestone,
  isName,
  isNumber,
  isSpecific,
  isTime,
  isTrait,
  isUpheaval,
} from "./evidence.ts";
import {
  headOf,
  isExtraposed,
  isGerund,
  nounPhrase,
  tenseOf,
  type Statement,
} from "./grammar/statement.ts";
import { isAdverb } from "./grammar/tagging.ts";
import { hasAny, isIn, isVerb, opensWith } from "./grammar/words.ts";
import {
  FIRST_PERSON,
  LISTENER,
  NEGATIONS,
  SPEAKER,
  SPEAKERS_OWN,
} from "./lexicon/function-words.ts";
import { isHypothetical, isOfTheMoment, isPassingThought } from "./exclusions.ts";
import * as topics from "./lexicon/topics.ts";
import * as verbs from "./lexicon/verbs.ts";
import type { Register } from "./register.ts";

export function isDurable(statement: Statement, register: Register): boolean {
  const { words, subject } = statement;
  if (isReaction(statement)) return true;
  if (
    hasAny(words, LISTENER) ||
    isHypothetical(statement, register) ||
    isOfTheMoment(statement, register)
  )
    return false;
  if (subject.some(isVerb) && hasAny(subject, SPEAKER))
    return hasAny(subject, verbs.LIKING) || (register === "personal" && hasSubstance(statement));
  if (hasAny(subject, SPEAKER) || isCompanion(subject)) return isLasting(statement, register);
  if (hasAny(subject, SPEAKERS_OWN)) return describesBelonging(statement, register);
  return placesInUsersLife(statement, register);
}

function isLasting(statement: Statement, register: Register): boolean {
  const { verb, auxiliaries, complement } = statement;
  const isPersonal = register === "personal";
  const tense = tenseOf(statement);
  const isAside = register === "neutral" && touchesLife(statement);
  const isAim =
    isPersonal ||
    isAside ||
    (register === "neutral" &&
      opensWith(complement, verbs.AMBITIONS) &&
      !complement.some(({ normal }) => normal === "the"));
  if ((isAim && isGoal(statement)) || (isPersonal && isLongTermWish(statement))) return true;
  if (tense === "modal") {
    const isAbility =
      (auxiliaries[0]?.normal === "can" ||
        (auxiliaries[0]?.normal === "could" && auxiliaries[1]?.normal === "never")) &&
      (isIn(verbs.ABILITIES, verb) ||
        (isPersonal && hasAny(auxiliaries, NEGATIONS) && !isIn(verbs.MENTAL, verb)));
    const isAwaited = isPersonal && verb.lemma === "wait" && hasAny(auxiliaries, NEGATIONS);
    return (
      (isAbility && hasSubstance(statement)) ||
      (isAwaited && complement.length > 2 && complement.some(isSpecific))
    );
  }
  if (verb.normal === "used" && complement[0]?.normal === "to") return complement.length > 1;
  if (verb.lemma === "be" && tense !== "future") return isLastingState(statement, register);
  if (tense !== "future" && isUpheaval(statement)) return true;
  if (isPassingThought(statement, register)) return false;
  // "I do write" insists on a habit, and needs no object.
  const isInsisted = isPersonal && auxiliaries.length === 1 && auxiliaries[0]!.normal === "do";
  if (!hasSubstance(statement)) return isInsisted && isIn(verbs.BIOGRAPHICAL, verb);
  if (isIn(verbs.LIKING, verb)) return isTaste(statement, register);
  // A bare "I lost my keys" or "I'm watching TV" has to show that it lasts even in personal talk.
  const isBare =
    /past|progressive|future/.test(tense) &&
    complement.length <= BRIEF_WORDS &&
    !complement.some(isName) &&
    !touchesLife(statement) &&
    !statement.auxiliaries.some(({ normal }) => normal === "recently") &&
    hasAny(statement.subject, SPEAKER);
  if (isPersonal && !isBare) return true;
  if (isAside && !isIn(verbs.TINKERING, verb) && isIntroduced(statement)) return true;

  if (complement[0]?.normal === "to" && isVerb(complement[1]) && isIn(verbs.CATENATIVES, verb)) {
    return (
      isIn(verbs.STRIVINGS, complement[1]) ||
      isIn(verbs.LIFE_EVENTS, complement[1]) ||
      isHabit(statement) ||
      (verb.lemma !== "have" && isDated(statement))
    );
  }
  if (isMilestone(statement)) return tense !== "future" || isDated(statement);
  if (isIn(verbs.TINKERING, verb) && !(tense === "present" && isHabit(statement))) return false;

  switch (tense) {
    case "present":
      return isHabit(statement) || isStandingFact(statement, register);
    case "progressive":
      return isHabit(statement) || isUndertaking(statement);
    case "perfect":
      return (
        isGerund(verb) ||
        isHabit(statement) ||
        isAnchored(statement) ||
        complement.some((word) => isNumber(word) || isName(word))
      );
    case "past":
      return isAnchored(statement) || (register === "neutral" && isOuting(statement));
    case "future":
      return isDated(statement);
  }
}

/** "I joined a choir" brings news, where "I locked the car" is a step in some story. */
const isIntroduced = ({ auxiliaries, complement }: Statement) =>
  !hasAny(auxiliaries, NEGATIONS) &&
  complement.slice(0, 2).every(({ normal }) => !/^(?:the|my)$/.test(normal));

/** "I visited an old lighthouse": something new, gone to or come by, and told for its own sake. */
const isOuting = (statement: Statement) =>
  isIn(verbs.EXPERIENCING, statement.verb) &&
  isIntroduced(statement) &&
  statement.complement.filter((word) => isSpecific(word) && !isTime(word)).length > 1;

/** "I like the ending" is about a draft. */
function isTaste({ complement }: Statement, register: Register): boolean {
  const [first] = complement;
  if (first?.normal === "to" && isIn(verbs.MENTAL, complement[1])) return false;
  if (register === "personal" || complement.some(isName)) return true;
  const pointsAtDraft = /^(?:the|how|what|where)$/.test(first?.normal ?? "");
  return (
    !pointsAtDraft ||
    (register === "neutral" &&
      !hasAny(complement, topics.DRAFT_PARTS) &&
      !hasTaskMatter(complement))
  );
}

/** The simple present states habits, except in step-by-step narration, whose objects are definite. */
function isStandingFact(statement: Statement, register: Register): boolean {
  const { verb, complement } = statement;
  if (verb.lemma === "have" || verb.normal === "got") {
    const isOwned = hasAny(complement, topics.POSSESSIONS) || hasAny(complement, topics.ATTRIBUTES);
    const object = nounPhrase(complement);
    const isNamed = object.some(isTrait) || (object.length > 0 && isName(object.at(-1)!));
    return (
      isOwned ||
      isNamed ||
      isAnchored(statement) ||
      (register === "neutral" && complement.some(isNumber) && !complement.some(isTime))
    );
  }
  const isOneAct =
    isIn(verbs.LIGHT, verb) && complement[0]?.normal === "the" && complement.length <= BRIEF_WORDS;
  if (
    (isIn(verbs.BIOGRAPHICAL, verb) && !isOneAct) ||
    opensWith([verb, ...complement], verbs.NOT_MENTAL) ||
    hasAny(statement.words, topics.COMPANIONS) ||
    isCompanion(statement.subject)
  )
    return true;
  const isParticular = complement.some(({ normal }) => /^(?:the|my|an?|that)$/.test(normal));
  return register === "neutral" && !isParticular && !isIn(verbs.LIGHT, verb);
}

function isUndertaking(statement: Statement): boolean {
  const { verb, complement } = statement;
  const isWeighed =
    opensWith([verb, ...complement], verbs.INTENDING) &&
    isIn(verbs.LIFE_EVENTS, complement.find(isGerund));
  if (isIn(verbs.UNDERTAKINGS, verb) || isDated(statement) || isWeighed) return true;
  const isNamed = isIn(verbs.ENCOUNTERING, verb) && complement.some(isName);
  return isNamed || hasAny(complement, topics.PROJECTS);
}

/** "I am…": a role, a trait, an age or a place, and not a mood. */
function isLastingState(statement: Statement, register: Register): boolean {
  const start = statement.complement.findIndex((word) => !isAdverb(word) || isTrait(word));
  const predicate = statement.complement.slice(Math.max(0, start));
  const [first] = predicate;
  if (
    !first ||
    opensWith(predicate, topics.DEGREES) ||
    opensWith(statement.complement, topics.DEGREES)
  )
    return false;
  if (predicate.slice(0, 2).some(isTrait) || first.tag === "NUM" || first.tag === "PROPN")
    return true;
  if (opensWith(predicate, topics.LEANINGS)) return predicate.some(isSpecific);
  if (hasAny(predicate.slice(0, 2), topics.REACTIONS)) return false;
  if (register === "neutral" && statement.verb.normal === "been" && first.normal === "to")
    return predicate.some(isSpecific);
  if (register === "personal")
    return predicate.some(isSpecific) || isHabit(statement) || !hasAny(statement.subject, SPEAKER);
  if (first.tag === "DET") return predicate.slice(0, 5).some(isSpecific);
  if (first.tag === "ADP")
    return (
      isDated(statement) ||
      isHabit(statement) ||
      predicate.some((word) => isName(word) || isNumber(word))
    );
  return (
    (first.tag === "NOUN" && predicate[1]?.normal === "of") ||
    (isHabit(statement) && hasSubstance(statement))
  );
}

/** "My car is a Volvo" lasts. "My car won't start" does not. */
function describesBelonging(statement: Statement, register: Register): boolean {
  const { subject, verb, complement } = statement;
  const head = headOf(subject);
  if (
    (tenseOf(statement) === "modal" &&
      !(verb.lemma === "be" && hasAny(subject, topics.FAVOURITES))) ||
    complement.length === 0 ||
    (!subject.some(isSpecific) && !hasAny(subject, topics.FAVOURITES))
  )
    return false;
  if (hasAny(subject, topics.FAVOURITES) || isIn(topics.IDENTIFIERS, head)) {
    if (verb.lemma === "be") return register === "personal" || !hasAny(complement, topics.PASSING);
  }
  if (isIn(verbs.MENTAL, head) || isIn(topics.TASK_MATTER, head)) return false;
  if (isIn(topics.ATTRIBUTES, head) && verb.lemma === "be" && complement[0]?.normal === "to")
    return true;
  if (register === "personal" || isIn(topics.ATTRIBUTES, head))
    return isLasting(statement, register);
  return verb.lemma === "be" && complement[0]?.tag !== "ADP" && isIn(topics.POSSESSIONS, head)
    ? isLastingState(statement, register)
    : isDated(statement) && isLasting(statement, register);
}

/** "Green is my favourite colour", "Rachel is my manager", "Knitting keeps me calm". */
function placesInUsersLife(statement: Statement, register: Register): boolean {
  const { subject, verb, complement } = statement;
  if (
    !(
      isExtraposed(statement) ||
      subject.some((word) => isSpecific(word) || isGerund(word) || word.tag === "ADJ")
    ) ||
    tenseOf(statement) === "modal"
  )
    return false;
  if (register === "personal")
    return hasAny(statement.words, FIRST_PERSON) && !isIn(verbs.MENTAL, verb);
  const isRole =
    hasAny(complement, topics.ATTRIBUTES) || hasAny(complement.slice(0, 4), topics.COMPANIONS);
  return verb.lemma === "be" && hasAny(complement.slice(0, 4), SPEAKERS_OWN) && isRole;
}
