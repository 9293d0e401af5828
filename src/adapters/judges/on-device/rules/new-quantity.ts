import { DURATIONS, PERIODS, RELATIVE_TIMES, WEEKDAYS } from "../lexicon/grammar.ts";
import { terms } from "../lexicon/terms.ts";
import { BE, HAVE, LIKE, SWITCHING } from "../lexicon/verbs.ts";
import { BARE, CLOCK, DATE, WEEKDAY, type Quantity } from "../reading/quantities.ts";
import type { Assertion, Statement } from "../reading/statement.ts";
import { isSameSubject } from "../reading/subject.ts";
import { hasAny, isNoun } from "../reading/words.ts";
import { missing, shared, update, type Pair, type Rule } from "./rule.ts";

const SCHEDULES = new Set([WEEKDAY, CLOCK, DATE]);
/** Words that make a past number a running total, and not one event among others. */
const TALLIES = terms("far total already best record");

/** The same count, rate or schedule has another number. */
export const newQuantity: Rule = (was, now, pair) => {
  if (was.isNegated || now.isNegated || now.isAddition || !isStanding(was) || !isStanding(now))
    return undefined;
  for (const before of was.quantities) {
    const rivals = now.quantities.filter((after) => isSameMeasure(before, after));
    if (rivals.length === 0 || rivals.some(({ amount }) => amount === before.amount)) continue;
    if (SCHEDULES.has(before.unit)) {
      if (isSameRoutine(was, now, before)) return update("The later one gives a new day or time.");
    } else if (isSameTally(was, now, before, pair))
      return update("The later one gives a new number.");
  }
  return undefined;
};

const isStanding = ({ tense, words, verb }: Assertion): boolean =>
  tense === "past"
    ? SWITCHING.has(verb) || words.some(({ term }) => TALLIES.has(term))
    : tense !== "intended";

const isSameMeasure = (a: Quantity, b: Quantity): boolean =>
  a.unit === b.unit && a.per === b.per && a.qualifiers.join() === b.qualifiers.join();

/** What an assertion is about, apart from its numbers. */
function frameOf({ subject, verb, topics, quantities }: Assertion): Set<string> {
  const measures = new Set(
    quantities.flatMap(({ unit, per = "", amount }) => [unit, per, ...amount.split(" ")]),
  );
  const isLight =
    verb === BE ||
    verb === HAVE ||
    verb === "go" ||
    verb === "do" ||
    verb === "get" ||
    SWITCHING.has(verb);
  const frame = [...subject.terms, ...(isLight ? [] : [verb]), ...topics];
  return new Set(
    frame.filter((term) => !measures.has(term) && !WEEKDAYS.has(term) && term !== "pm"),
  );
}

function isSameRoutine(was: Assertion, now: Assertion, { unit }: Quantity): boolean {
  const [before, after] = [frameOf(was), frameOf(now)];
  const isMoved = SWITCHING.has(now.verb);
  if (!isSameSubject(was.subject, now.subject) && !isMoved) return false;
  if (before.size === 0 || missing(before, after).length + missing(after, before).length > 0)
    return false;
  if (was.verb === LIKE || [was, now].some(({ words }) => hasAny(words, RELATIVE_TIMES)))
    return false;
  const daysOf = ({ quantities }: Assertion) =>
    quantities.find((each) => each.unit === WEEKDAY)?.amount;
  // "I have a meeting on Monday" is one of many meetings.
  const isOneOff = was.verb === HAVE && was.complement[0]?.normal === "a";
  return isMoved || now.isChange || (!isOneOff && (unit !== CLOCK || daysOf(was) === daysOf(now)));
}

function isSameTally(was: Assertion, now: Assertion, { unit }: Quantity, pair: Pair): boolean {
  const [before, after] = [frameOf(was), frameOf(now)];
  const [dropped, added] = [
    missing(before, pair.later.topics),
    missing(after, pair.earlier.topics),
  ];
  const common = new Set([
    ...shared(before, pair.later.topics),
    ...shared(after, pair.earlier.topics),
  ]).size;
  if (areRivals(was, now, pair)) return false;
  const isSelfEvident =
    unit !== BARE && !DURATIONS.has(unit) && !PERIODS.has(unit) && !unit.startsWith("<");
  if (dropped.length + added.length === 0)
    return isSameSubject(was.subject, now.subject) ? common > 0 || isSelfEvident : common > 1;
  if (dropped.length === 0 || added.length === 0)
    return (
      common > (isSelfEvident ? 0 : 1) ||
      (common > 0 && now.isChange) ||
      (isSelfEvident && now.isChange)
    );
  return common >= 3 || (common === 2 && isSelfEvident);
}

/** Whether the two are about different things that are described alike. */
function areRivals(was: Assertion, now: Assertion, { earlier, later }: Pair): boolean {
  const isPersonal = ({ subject }: Assertion) =>
    subject.kind !== "unknown" && subject.kind !== "thing";
  const ownTerms = ({ subject }: Assertion, other: Statement) =>
    missing(subject.terms, other.topics).length > 0 ||
    (subject.name !== undefined && !other.words.some(({ normal }) => normal === subject.name));
  if (
    isPersonal(was) &&
    isPersonal(now) &&
    !isSameSubject(was.subject, now.subject) &&
    (ownTerms(was, later) || ownTerms(now, earlier))
  )
    return true;
  const namesOwn = ({ words }: Assertion, other: Statement) =>
    words.some(({ isName, term }) => isName && !other.words.some((word) => word.term === term));
  if (namesOwn(was, later) && namesOwn(now, earlier)) return true;
  // The same words with one swapped: "two hours a day on piano", "one hour a day on Spanish".
  const own = (assertion: Assertion, other: Statement) =>
    assertion.words.filter(
      (word) => frameOf(assertion).has(word.term) && !other.topics.has(word.term),
    );
  const [dropped, added] = [own(was, later), own(now, earlier)];
  return dropped.length === 1 && added.length === 1 && isNoun(dropped[0]!) === isNoun(added[0]!);
}
