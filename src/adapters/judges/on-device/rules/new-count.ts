import { DURATIONS, TALLY_CUES } from "../lexicon/grammar.ts";
import { AMOUNTING, COMPLETING, SWITCHING, VAGUE } from "../lexicon/verbs.ts";
import type { Quantity } from "../reading/quantities.ts";
import type { Assertion } from "../reading/statement.ts";
import { isSameSubject } from "../reading/subject.ts";
import { has, hasAny, isNumber, takeWhile, topicsOf } from "../reading/words.ts";
import { frameOf } from "./frame.ts";
import { areAboutRivals } from "./rivals.ts";
import { missing, shared, update, type Pair, type Rule } from "./rule.ts";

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
  if (hasOwnQualifier(was, later.topics) && hasOwnQualifier(now, earlier.topics)) return false;
  const sidesWithOwnDetails = [dropped, added].filter((own) => own.length > 0).length;
  // Where only the verb differs, it is the point: books read are not books bought.
  if (!isSameAct(was, now) && (common < 2 || sidesWithOwnDetails === 0)) return false;

  const countsSameThing =
    was.unit !== undefined && was.unit === now.unit && !DURATIONS.has(was.unit);
  const sharesTellingVerb = was.verb === now.verb && !AMOUNTING.has(was.verb);
  if (
    common === 0 &&
    !(isSameSubject(was.subject, now.subject) && (countsSameThing || sharesTellingVerb))
  )
    return false;
  const signs = [
    countsSameThing,
    sharesTellingVerb,
    now.isChange || isTotal(now),
    common > 0 && similarity >= VERY_SIMILAR,
  ];
  return common + signs.filter(Boolean).length >= SIGNS_NEEDED[sidesWithOwnDetails]!;
}

const hasOwnQualifier = ({ qualifiers = [] }: Quantity, others: ReadonlySet<string>): boolean =>
  missing(qualifiers, others).length > 0;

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

const isSameAct = ({ verb: a, per }: Count, { verb: b }: Count): boolean =>
  a === b ||
  (AMOUNTING.has(a) && AMOUNTING.has(b)) ||
  (per !== undefined && VAGUE.has(a) && VAGUE.has(b)) ||
  COMPLETING.has(a) ||
  COMPLETING.has(b) ||
  SWITCHING.has(b);
