import { SPEAKERS_OWN } from "../lexicon/grammar.ts";
import { PRAISE, RULED_OUT_BY, SCORN } from "../lexicon/things.ts";
import {
  ACQUIRING,
  BE,
  CONSUMING,
  ENCOUNTERING,
  ENJOYING,
  FAVOURITE,
  HAVE,
  LIKE,
  PREFER,
  VAGUE,
  WANT,
} from "../lexicon/verbs.ts";
import type { Assertion } from "../reading/statement.ts";
import { detailsOf, has, headsOf, leadingPhrase, takeWhile, type Word } from "../reading/words.ts";
import { isPartial, itemsOf, reaches, widened } from "./denial.ts";
import { contradiction, shared, type Rule } from "./rule.ts";

/** One denies what the other takes for granted: "I have no siblings" and "My brother sings". */
export const incompatibility: Rule = (was, now) =>
  rulesOut(now, was) || rulesOut(was, now)
    ? contradiction("One denies what the other implies.")
    : undefined;

const rulesOut = (denial: Assertion, claim: Assertion): boolean =>
  !isPartial(denial) &&
  [
    wishAgainstRefusal,
    dislikeAgainstFondness,
    lackAgainstPossession,
    neverAgainstExperience,
    abstinenceAgainstHabit,
    stateAgainstItsSigns,
  ].some((test) => test(denial, claim));

const affirms = ({ subject, isNegated }: Assertion): boolean =>
  subject.kind === "speaker" && !isNegated;

const denies = ({ subject, isNegated, tense, words }: Assertion): boolean =>
  subject.kind === "speaker" &&
  isNegated &&
  (tense === "present" || tense === "perfect" || (tense === "past" && has(words, "never")));

/** "Opera is boring." */
const rates = (
  { verb, subject, topics, isNegated }: Assertion,
  ratings: ReadonlySet<string>,
): boolean =>
  verb === BE && !isNegated && subject.kind === "thing" && shared(topics, ratings).length > 0;

/** What follows "my" or "our" anywhere in a clause. */
const belongingsIn = ({ words }: Assertion): (readonly Word[])[] =>
  words.flatMap(({ normal }, i) =>
    SPEAKERS_OWN.has(normal)
      ? [takeWhile(leadingPhrase(words.slice(i + 1)), ({ tag }) => tag !== "VERB")]
      : [],
  );

/** Whether the claim does what the denial's verb says, or likes doing it. */
const involves = (claim: Assertion, { verb, complement }: Assertion): boolean =>
  (claim.verb === verb || (claim.verb === LIKE && claim.topics.has(verb))) &&
  (detailsOf(complement).size === 0
    ? !complement.some(({ tag }) => tag === "PRON")
    : reaches(complement, claim.complement));

function wishAgainstRefusal(denial: Assertion, claim: Assertion): boolean {
  const isRefusal = denial.subject.kind === "speaker" && denial.verb === WANT && denial.isNegated;
  return (
    isRefusal &&
    affirms(claim) &&
    claim.verb === WANT &&
    reaches(denial.complement, claim.complement)
  );
}

function dislikeAgainstFondness(denial: Assertion, claim: Assertion): boolean {
  if (claim.isNegated || claim.tense === "past") return false;
  const isOwnFavourite = claim.words.some(
    ({ term }, i) => term === FAVOURITE && SPEAKERS_OWN.has(claim.words[i - 1]?.normal ?? ""),
  );
  const isChosen =
    affirms(claim) && ([LIKE, PREFER, WANT].includes(claim.verb) || ENJOYING.has(claim.verb));
  if (!isOwnFavourite && !isChosen && !rates(claim, PRAISE)) return false;
  if (denies(denial) && denial.verb === LIKE)
    return itemsOf(denial.complement).some((item) => reaches(item, claim.words));
  return (
    rates(denial, SCORN) &&
    reaches(
      denial.words.filter(({ term }) => denial.subject.terms.includes(term)),
      claim.words,
    )
  );
}

function lackAgainstPossession(denial: Assertion, claim: Assertion): boolean {
  if (!denies(denial) || denial.verb !== HAVE) return false;
  const isRelevant =
    claim.tense === "present" || (denial.tense === "perfect" && claim.tense !== "intended");
  const acquired = affirms(claim) && ACQUIRING.has(claim.verb) ? [claim.complement] : [];
  return (
    isRelevant &&
    !claim.isChange &&
    [...belongingsIn(claim), ...acquired].some((owned) => reaches(denial.complement, owned))
  );
}

function neverAgainstExperience(denial: Assertion, claim: Assertion): boolean {
  const isNever =
    denial.tense === "perfect" || (denial.tense === "past" && has(denial.words, "never"));
  if (!isNever || denial.subject.kind !== "speaker" || !denial.isNegated) return false;
  if (!affirms(claim) || claim.tense === "intended") return false;
  const isContact =
    ENCOUNTERING.has(denial.verb) &&
    (ENCOUNTERING.has(claim.verb) || claim.tense === "past" || claim.verb === "live");
  return isContact
    ? reaches(denial.complement, claim.complement)
    : !VAGUE.has(denial.verb) && involves(claim, denial);
}

function abstinenceAgainstHabit(denial: Assertion, claim: Assertion): boolean {
  if (!denies(denial) || !affirms(claim) || claim.tense !== "present" || VAGUE.has(denial.verb))
    return false;
  // Someone who gave up cake may still love it.
  const isRelished = claim.verb === LIKE && CONSUMING.has(denial.verb) && !denial.isChange;
  return (
    (isRelished && reaches(denial.complement, claim.complement)) ||
    (!denial.isChange && involves(claim, denial))
  );
}

function stateAgainstItsSigns(state: Assertion, claim: Assertion): boolean {
  if (state.subject.kind !== "speaker" || state.verb !== BE || state.tense !== "present")
    return false;
  if (claim.isNegated || claim.tense !== "present") return false;
  const enjoyed =
    affirms(claim) && [LIKE, HAVE, "eat"].includes(claim.verb) ? [claim.complement] : [];
  const signs = widened([...belongingsIn(claim), ...enjoyed].flatMap(headsOf));
  return headsOf(state.complement).some(
    (term) =>
      shared(RULED_OUT_BY.get(state.isNegated ? `not ${term}` : term) ?? [], signs).length > 0,
  );
}
