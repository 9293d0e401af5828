import { RELATIVE_TIMES } from "../lexicon/grammar.ts";
import { BE, HAVE, SWITCHING, VAGUE } from "../lexicon/verbs.ts";
import type { Quantity } from "../reading/quantities.ts";
import type { Assertion } from "../reading/statement.ts";
import { isSameSubject } from "../reading/subject.ts";
import { after, hasAny, isNumber, isTime, topicsOf } from "../reading/words.ts";
import { frameOf } from "./frame.ts";
import { areEqual, missing, update, type Rule } from "./rule.ts";

/** The same routine or appointment has another day or time. */
export const newSchedule: Rule = (was, now) => {
  const isMoved = SWITCHING.has(now.verb) && (now.tense === "past" || now.tense === "perfect");
  if (was.isNegated || now.isNegated || now.isAddition || was.tense !== "present") return undefined;
  if (!isMoved && (now.tense !== "present" || !isSameSubject(was.subject, now.subject)))
    return undefined;
  if (was.attributes.some(({ nature }) => nature === "fixed")) return undefined;
  if (activityOf(was).size === 0 || !areEqual(activityOf(was), activityOf(now))) return undefined;

  const changed = SCHEDULES.filter((type) => {
    const [old, fresh] = [timesOf(was, type), timesOf(now, type)];
    return old.size > 0 && fresh.size > 0 && !areEqual(old, fresh);
  });
  const isCertain = isMoved || now.isChange || isOnlyReading(was, now, changed);
  return changed.length > 0 && isCertain
    ? update("The later one gives a new day or time.")
    : undefined;
};

const SCHEDULES = ["weekday", "clock", "date"] as const;

const timesOf = ({ quantities }: Assertion, wanted: Quantity["type"]): Set<string> =>
  new Set(quantities.filter(({ type }) => type === wanted).map(({ amount }) => amount));

/** What is done, leaving out whatever "and" adds after the time. */
function activityOf(assertion: Assertion): Set<string> {
  const { verb, complement } = assertion;
  const timeAt = complement.findLastIndex((word) => isNumber(word) || isTime(word));
  const aside = topicsOf(after(complement.slice(timeAt), "and"));
  const isTelling = !VAGUE.has(verb) && !SWITCHING.has(verb);
  return new Set(missing([...frameOf(assertion), ...(isTelling ? [verb] : [])], aside));
}

/** Whether, with no word for a change, the two still cannot be separate occasions. */
function isOnlyReading(
  was: Assertion,
  now: Assertion,
  changed: readonly Quantity["type"][],
): boolean {
  const isOneOfMany = (was.verb === HAVE || was.verb === BE) && was.complement[0]?.normal === "a";
  if (isOneOfMany || [was, now].some(({ words }) => hasAny(words, RELATIVE_TIMES))) return false;
  // Waking at seven on Mondays leaves room for nine on Sundays.
  const isOtherDay =
    changed.includes("clock") && !areEqual(timesOf(was, "weekday"), timesOf(now, "weekday"));
  // "I swim on Mondays" after "I swim on Mondays and Fridays" may just say less.
  const [days = "", laterDays = "?"] = [was, now].map((each) => [...timesOf(each, "weekday")][0]);
  const saysLess =
    changed.includes("weekday") && laterDays.split(",").every((day) => days.includes(day));
  return !isOtherDay && !saysLess;
}
