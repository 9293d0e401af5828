import { EXCEPTIONS, RESTRICTORS, SPEAKERS_OWN } from "../lexicon/grammar.ts";
import { termOf } from "../lexicon/terms.ts";
import { BROADER, PRAISE, RULED_OUT_BY, SCORN } from "../lexicon/things.ts";
import { ACQUIRING, BE, ENJOYING, FAVOURITE, HAVE, LIKE, PREFER, WANT } from "../lexicon/verbs.ts";
import type { Assertion } from "../reading/statement.ts";
import { hasAny, leadingPhrase, topicsOf } from "../reading/words.ts";
import { contradiction, missing, type Rule } from "./rule.ts";

/** One denies what the other takes for granted: "I have no siblings" and "My brother sings". */
export const incompatibility: Rule = (was, now) =>
  rulesOut(now, was) || rulesOut(was, now) ? contradiction("One denies what the other implies.") : undefined;

function rulesOut(denial: Assertion, claim: Assertion): boolean {
  if (hasAny(denial.complement, RESTRICTORS) || hasAny(denial.complement, EXCEPTIONS)) return false;
  return [dislikeAgainstFondness, lackAgainstPossession, neverAgainstExperience, habitAgainstPractice, stateAgainstItsSigns].some((test) => test(denial, claim));
}

const widened = (terms: Iterable<string>): Set<string> =>
  new Set([...terms].flatMap((term) => [term, termOf(BROADER.get(term) ?? term)]));

const covers = (terms: Iterable<string>, denied: ReadonlySet<string>): boolean =>
  denied.size > 0 && missing(denied, widened(terms)).length === 0;

const isSpeakers = ({ subject }: Assertion): boolean => subject.kind === "speaker";
const affirms = (claim: Assertion): boolean => isSpeakers(claim) && !claim.isNegated;
const denies = (denial: Assertion): boolean => isSpeakers(denial) && denial.isNegated && denial.tense !== "intended" && denial.tense !== "past";

const rates = ({ verb, subject, topics, isNegated }: Assertion, ratings: ReadonlySet<string>): boolean =>
  verb === BE && !isNegated && (subject.kind === "thing" || subject.kind === "named") && [...topics].some((term) => ratings.has(term));

function dislikeAgainstFondness(denial: Assertion, claim: Assertion): boolean {
  const disliked = denies(denial) && denial.verb === LIKE ? denial.topics : rates(denial, SCORN) ? new Set(denial.subject.terms) : undefined;
  if (!disliked || claim.isNegated || claim.tense === "past") return false;
  const isFond = claim.words.some(({ term }) => term === FAVOURITE) || rates(claim, PRAISE) ||
    (isSpeakers(claim) && ([LIKE, PREFER, WANT].includes(claim.verb) || ENJOYING.has(claim.verb)));
  return isFond && covers(topicsOf(claim.words), disliked);
}

/** What follows "my" or "our" anywhere in a clause. */
const belongings = ({ words }: Assertion): string[] =>
  words.flatMap(({ normal }, i) => (SPEAKERS_OWN.has(normal) ? [...topicsOf(leadingPhrase(words.slice(i + 1)))] : []));

function lackAgainstPossession(denial: Assertion, claim: Assertion): boolean {
  if (!denies(denial) || denial.verb !== HAVE) return false;
  const acquired = affirms(claim) && ACQUIRING.has(claim.verb) && claim.tense !== "intended" && (claim.tense !== "past" || denial.tense === "perfect") ? claim.topics : [];
  return covers([...belongings(claim), ...acquired], denial.topics);
}

function neverAgainstExperience(denial: Assertion, claim: Assertion): boolean {
  const isNever = denial.tense === "perfect" || (denial.tense === "past" && denial.words.some(({ normal }) => normal === "never"));
  if (!isNever || !isSpeakers(denial) || !denial.isNegated || !affirms(claim) || claim.tense === "intended") return false;
  const isAnyContact = [BE, HAVE, "go", "do", "tri", "see", "hear", "visit"].includes(denial.verb);
  return covers([claim.verb, ...claim.topics], new Set([...(isAnyContact ? [] : [denial.verb]), ...denial.topics]));
}

function habitAgainstPractice(denial: Assertion, claim: Assertion): boolean {
  if (!denies(denial) || !affirms(claim) || claim.tense !== "present" || [BE, HAVE, LIKE, "do", "get"].includes(denial.verb)) return false;
  const isRelished = claim.verb === LIKE && ["eat", "drink", "watch", "listen"].includes(denial.verb);
  return covers([isRelished ? denial.verb : claim.verb, ...claim.topics], new Set([denial.verb, ...denial.topics]));
}

function stateAgainstItsSigns(state: Assertion, claim: Assertion): boolean {
  if (!isSpeakers(state) || state.verb !== BE || state.tense !== "present" || claim.isNegated || claim.tense !== "present") return false;
  const signs = widened([...belongings(claim), ...(isSpeakers(claim) && [LIKE, "eat", HAVE].includes(claim.verb) ? claim.topics : [])]);
  return [...state.topics].some((term) => [...(RULED_OUT_BY.get(state.isNegated ? `not ${term}` : term) ?? [])].some((sign) => signs.has(sign)));
}
