import * as chrono from "chrono-node/en";
import { DAY_MS, parsePeriod, type Period, periodOf } from "../../domain/time.ts";

/** A month named without a year may be that of any of this many. */
const YEARS_BACK = 5;

const MAY_NAME_A_TIME =
  /\d|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|yesterday|last|ago|this)/i;
const BARE_YEAR = /\b(?:in|during|of|around|from|since|by) ((?:19|20)\d\d)\b/i;
/** The present, and "1/2", which is more often a half than a day. */
const NOT_THE_PAST = /^(?:now|today|tonight|this (?!month|year)|(?:on )?\d+\/\d+$)/i;
/** One question, in a past tense. */
const ASKS_WHAT_WAS =
  /^(?:[^.?!,]*,\s*)?(?:(?:wh\w+|how)\b[^.?!]*\b(?:did|was|were|had|happened|have \w+ \w+ed)|did|was|were|had)\b[^.?!]*[.?!\s]*$/i;
const COUNTS_MONTHS = /\b(?:months?|years?)\b/i;
const NAMES_A_YEAR = /\b(?:19|20)\d\d\b/;

/**
 * A time that the query's own words name. Most turns that mention one are still about the present,
 * so only a question about the past leaves out what is true now.
 */
export interface NamedTime {
  readonly period: Period;
  readonly isTheQuestion: boolean;
}

export function namedTimeIn(text: string, [period]: readonly Period[]): NamedTime | undefined {
  const isTheQuestion = period !== undefined && ASKS_WHAT_WAS.test(text.trim());
  return period && (isTheQuestion || NAMES_A_YEAR.test(text))
    ? { period, isTheQuestion }
    : undefined;
}

/** The past that a text names, most likely reading first. */
export function periodsIn(text: string, now: number): Period[] {
  if (!MAY_NAME_A_TIME.test(text)) return [];
  const named = mentionsIn(text, now).flatMap(({ start, end, text: words }) => {
    if (/\b(?:last|ago)\b/i.test(words) && /week/i.test(words)) {
      const middle = start.date().getTime();
      return [{ start: middle - 4 * DAY_MS, end: middle + 4 * DAY_MS }];
    }
    const isDay = start.isCertain("day") || (start.isCertain("weekday") && /last/i.test(words));
    const parts = isDay ? 3 : start.isCertain("month") ? 2 : start.isCertain("year") ? 1 : 0;
    if (parts === 0 || NOT_THE_PAST.test(words)) return [];
    const isYearless = start.isCertain("month") && !start.isCertain("year");
    return Array.from({ length: isYearless ? YEARS_BACK + 1 : 1 }, (_, back) => {
      const [first, last] = [start, end ?? start].map((point) => periodAt(point, parts, back));
      return first && last ? [{ start: first.start, end: last.end }] : [];
    }).flat();
  });
  const year = BARE_YEAR.exec(text)?.[1];
  const periods = named.length === 0 && year ? [periodOf(year)] : named;
  const past = periods.filter(({ start }) => start <= now);
  return /\bsince\b/i.test(text)
    ? past.slice(0, 1).map(({ start }) => ({ start, end: now + 1 }))
    : past;
}

/** A month before the 31st would overflow into this one, so months are counted from a day that all have. */
function mentionsIn(text: string, now: number): chrono.ParsedResult[] {
  const from = (time: number) => chrono.parse(text, { instant: new Date(time), timezone: 0 });
  const mentions = from(now);
  const excessDays = new Date(now).getUTCDate() - 28;
  const countsMonths = ({ text: words }: chrono.ParsedResult) => COUNTS_MONTHS.test(words);
  if (excessDays <= 0 || !mentions.some(countsMonths)) return mentions;
  const fromThe28th = from(now - excessDays * DAY_MS);
  return mentions.map((mention, place) => (countsMonths(mention) && fromThe28th[place]) || mention);
}

const periodAt = (point: chrono.ParsedResult["start"], parts: number, yearsBack: number) =>
  parsePeriod(
    [(point.get("year") ?? 0) - yearsBack, point.get("month"), point.get("day")]
      .slice(0, parts)
      .map((part) => String(part).padStart(2, "0"))
      .join("-"),
  );
