import { DURATIONS, OCCASIONS, TALLY_CUES, WEEKDAYS } from "../lexicon/grammar.ts";
import { AMOUNTING, COMPLETING, SWITCHING, VAGUE } from "../lexicon/verbs.ts";
import type { Quantity } from "../reading/quantities.ts";
import type { Assertion, Statement } from "../reading/statement.ts";
import { isSameSubject } from "../reading/subject.ts";
import { has, hasAny, isNumber, takeWhile, termsOf, topicsOf } from "../reading/words.ts";
import { frameOf } from "./frame.ts";
import { areEqual, missing, shared, update, type Pair, type Rule } from "./rule.ts";

/** The same count, rate or sum has another number. */
export const newCount: Rule = (was, now, pair) => {
  if (!isStanding(was) || !isStanding(now) || now.isAddition || has(now.complement, "more"))
    return undefined;
  if (was.attributes.some(({ name }) => name === "age") || areAboutRivals(was, now, pair))
    return undefined;
  const isRecounted = was.quantities.some((before) => {
    const [after, ...others] = now.quantities.filter((each) => isSameMeasure(before, each, now));
    const isRepeated = [after, ...others].some((each) => each?.amount === before.amount);
    return after && !isRepeated && isSameTally({ ...was, ...before }, { ...now, ...after }, pair);
  });
  return isRecounted ? update("The later one gives a new number.") : undefined;
};

/** An assertion, with the one of its quantities that is being compared. */
type Count = Assertion & Quantity;

/** "I ran five miles" is one event among others. "I have run fifty so far" is a total. */
const isStanding = (assertion: Assertion): boolean =>
  !assertion.isNegated &&
  (assertion.tense === "past"
    ? isTotal(assertion) || SWITCHING.has(assertion.verb)
    : assertion.tense !== "intended");

const isTotal = ({ words, quantities }: Assertion): boolean =>
  hasAny(words, TALLY_CUES) ||
  has(words, "since") ||
  quantities.some(({ type }) => type === "rank");

function isSameMeasure(before: Quantity, after: Quantity, now: Assertion): boolean {
  if (before.per !== after.per) return false;
  if (before.type === "money") return after.type === "money";
  if (before.type !== "count" || (after.type !== "count" && after.type !== "rank")) return false;
  // The unit may stand apart from the number: "my bird count is 32".
  return (
    before.unit === after.unit ||
    !before.unit ||
    (!after.unit && now.words.some(({ term }) => term === before.unit))
  );
}

/** Whether each names someone, somewhere or some occasion that the other does not. */
function areAboutRivals(was: Assertion, now: Assertion, { earlier, later }: Pair): boolean {
  const lacks = ({ words }: Statement, terms: Iterable<string>) =>
    missing(terms, new Set(termsOf(words))).length > 0;
  const isPersonal = ({ subject }: Assertion) =>
    subject.kind !== "unknown" && subject.kind !== "thing";
  const subjectOf = ({ subject, words }: Assertion) => [
    ...subject.terms,
    ...termsOf(words.filter(({ normal }) => normal === subject.name)),
  ];
  const namesOf = ({ words }: Assertion) =>
    termsOf(
      words.filter(
        (word) =>
          word.isName ||
          /^(?:19|20)\d\d$/.test(word.term) ||
          (isNumber(word) && word.tag !== "NUM"),
      ),
    );
  const occasionsOf = ({ topics }: Assertion) =>
    new Set(
      [...topics].filter(
        (term) =>
          OCCASIONS.has(term) || (WEEKDAYS.has(term) && shared(topics, WEEKDAYS).length === 1),
      ),
    );

  const areDifferentPeople =
    isPersonal(was) && isPersonal(now) && !isSameSubject(was.subject, now.subject);
  return (
    (areDifferentPeople && (lacks(later, subjectOf(was)) || lacks(earlier, subjectOf(now)))) ||
    (lacks(later, namesOf(was)) && lacks(earlier, namesOf(now))) ||
    !areEqual(occasionsOf(was), occasionsOf(now))
  );
}

/** How many signs of being one tally are needed, by how many of the two have details of their own. */
const SIGNS_NEEDED = [1, 2, 4] as const;
const VERY_SIMILAR = 0.6;

function isSameTally(was: Count, now: Count, { earlier, later, similarity = 0 }: Pair): boolean {
  const [before, after] = [frameOf(was), frameOf(now)];
  const [dropped, added] = [missing(before, later.topics), missing(after, earlier.topics)];
  const common = new Set([...shared(before, later.topics), ...shared(after, earlier.topics)]).size;
  // The same words with one exchanged: "two hours a day on piano", "one hour a day on Spanish".
  if (dropped.length === 1 && added.length === 1) return false;
  if (mayBePartOf(was, now, dropped) || mayBePartOf(now, was, added)) return false;
  const areOtherKinds = [
    missing(was.qualifiers ?? [], later.topics),
    missing(now.qualifiers ?? [], earlier.topics),
  ].every((own) => own.length > 0);
  const isSameAct =
    isSameVerb(was.verb, now.verb) ||
    (was.per !== undefined && VAGUE.has(was.verb) && VAGUE.has(now.verb));
  if (areOtherKinds || (!isSameAct && (common < 2 || dropped.length + added.length === 0)))
    return false;

  const signs = [
    was.unit !== undefined && was.unit === now.unit && !DURATIONS.has(was.unit),
    was.verb === now.verb && !AMOUNTING.has(was.verb),
    now.isChange || isTotal(now),
    similarity >= VERY_SIMILAR && common > 0,
  ];
  const isAnchored =
    common > 0 || (isSameSubject(was.subject, now.subject) && (signs[0]! || signs[1]!));
  const needed = SIGNS_NEEDED[[dropped, added].filter((own) => own.length > 0).length]!;
  return isAnchored && common + signs.filter(Boolean).length >= needed;
}

/** Twelve cookery books, or twelve books about chess, may be among two hundred books. */
function mayBePartOf(part: Count, whole: Count, own: readonly string[]): boolean {
  const rest = part.complement.slice(
    part.complement.findLastIndex(({ term }) => term === part.unit) + 1,
  );
  const isRestricted =
    rest[0] !== undefined && (rest[0].tag !== "VERB" || rest[0].normal.endsWith("ed"));
  const narrowing = [
    ...(part.qualifiers ?? []),
    ...(isRestricted ? topicsOf(takeWhile(rest, (word) => !isNumber(word))) : []),
  ];
  const isDated = part.tense === "past" && whole.isChange;
  const isSmaller = Number.parseFloat(part.amount) < Number.parseFloat(whole.amount);
  return (
    isSmaller &&
    !isDated &&
    !DURATIONS.has(part.unit ?? "") &&
    narrowing.some((term) => own.includes(term))
  );
}

const isSameVerb = (a: string, b: string): boolean =>
  a === b ||
  (AMOUNTING.has(a) && AMOUNTING.has(b)) ||
  COMPLETING.has(a) ||
  COMPLETING.has(b) ||
  SWITCHING.has(b);
