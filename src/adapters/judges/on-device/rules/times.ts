import { DAY_MS, endOf, startOf } from "../../../../domain/time.ts";
import type { Assertion, Statement } from "../reading/statement.ts";
import { has } from "../reading/words.ts";
import type { Pair } from "./rule.ts";

/** Whether one had ended before the other began. */
export function areOfDifferentTimes({ earlier, later }: Pair): boolean {
  const precedes = (
    { claim: { validTo } }: Statement,
    { claim: { validFrom, saidAt } }: Statement,
  ) => {
    const start = validFrom ?? saidAt;
    return validTo !== undefined && start !== undefined && endOf(validTo) <= startOf(start);
  };
  return precedes(earlier, later) || precedes(later, earlier);
}

const yearIn = ({ words }: Pick<Statement, "words">): string | undefined =>
  words.find(({ term }, i) => /^(?:19|20)\d\d$/.test(term) && words[i - 1]?.normal !== "since")
    ?.term;

const RECENT_MS = 100 * DAY_MS;

/** Whether the later one happened at most a season before an undated one was said, whatever the year. */
function isNews({ earlier, later }: Pair): boolean {
  const { saidAt, validFrom } = earlier.claim;
  const when = later.claim.validFrom ?? later.claim.occurredAt;
  if (!when || !saidAt || validFrom || yearIn(earlier)) return false;
  return Math.abs(startOf(saidAt) - startOf(when)) < RECENT_MS;
}

/** "I moved to Oslo in 2010" does not replace a home that was given in 2024. */
export function mayBeHistory(now: Assertion, pair: Pair): boolean {
  if ((!now.isChange && now.tense !== "past") || isNews(pair)) return false;
  const { earlier } = pair;
  const year = yearIn(now);
  const known =
    yearIn(earlier) ?? (earlier.claim.validFrom ?? earlier.claim.saidAt)?.slice(0, "yyyy".length);
  return (
    (year !== undefined && known !== undefined && year < known) ||
    (has(now.words, "ago") && has(now.words, "years"))
  );
}

const PASSING =
  /\b(?:this (?:week(?:end)?|month|summer|winter|term|semester)|for (?:now|the (?:moment|time being|summer|winter)|a (?:while|week|month|few \w+))|temporarily|on (?:holiday|vacation))\b/i;

/** A week in a hotel does not replace a home. A change that came about this week lasts. */
export const isPassing = (now: Assertion, { claim }: Statement): boolean =>
  !now.isChange && now.tense !== "past" && now.quantities.length === 0 && PASSING.test(claim.text);
