import { OCCASIONS, WEEKDAYS } from "../lexicon/grammar.ts";
import { GROUPS } from "../lexicon/things.ts";
import type { Assertion, Statement } from "../reading/statement.ts";
import { isSameSubject } from "../reading/subject.ts";
import { has, isNumber, termsOf, type Word } from "../reading/words.ts";
import { areEqual, missing, shared, type Pair } from "./rule.ts";

/** Whether two assertions, however alike, are about different people, named things or occasions. */
export function areAboutRivals(was: Assertion, now: Assertion, { earlier, later }: Pair): boolean {
  const mayDiffer =
    isPersonal(was) &&
    isPersonal(now) &&
    !isSameSubject(was.subject, now.subject) &&
    !isOneGroup(was, now) &&
    !isOneGroup(now, was);
  return (
    (mayDiffer && (lacks(later, subjectIn(was)) || lacks(earlier, subjectIn(now)))) ||
    (lacks(later, namesIn(was)) && lacks(earlier, namesIn(now))) ||
    !areEqual(occasionsIn(was), occasionsIn(now))
  );
}

const isPersonal = ({ subject }: Assertion): boolean =>
  subject.kind !== "unknown" && subject.kind !== "thing";

/** "We" may be "our team". */
const isOneGroup = (a: Assertion, b: Assertion): boolean =>
  has(a.words, "we") && has(b.words, "our") && shared(b.subject.terms, GROUPS).length > 0;

const lacks = ({ words }: Statement, terms: readonly string[]): boolean =>
  missing(terms, new Set(termsOf(words))).length > 0;

const subjectIn = ({ subject, words }: Assertion): string[] => [
  ...subject.terms,
  ...termsOf(words.filter(({ normal }) => normal === subject.name)),
];

/** A number that measures nothing is a name too: a year, or the 5 of "5K". */
function namesIn({ words, quantities }: Assertion): string[] {
  const amounts = quantities.flatMap(({ amount }) => [amount, ...amount.split(/[- ]/)]);
  const isLabel = (word: Word) =>
    isNumber(word) && word.tag === "NUM" && !amounts.includes(word.term.replaceAll(",", ""));
  return termsOf(words.filter((word) => word.isName || isLabel(word)));
}

/** One day of the week is an occasion. Several are a schedule. */
function occasionsIn({ topics }: Assertion): Set<string> {
  const days = shared(topics, WEEKDAYS);
  return new Set([...shared(topics, OCCASIONS), ...(days.length === 1 ? days : [])]);
}
