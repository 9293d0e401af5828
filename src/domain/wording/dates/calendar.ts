import { DAY_MS, midnight, parsePeriod, startOf } from "../../time.ts";

/** A date on the speaker's calendar, counted from 1 January 1970. It has no zone. */
export type Day = number;

/** A stretch of the calendar that words can name. */
export interface Stretch {
  readonly first: Day;
  readonly last: Day;
  /** ISO 8601, no more precise than the words: for an event inside it, its start and its end. */
  readonly iso: { readonly at: string; readonly from: string; readonly to: string };
  /** Words for it that stay true, and the preposition that they take. */
  readonly name: string;
  readonly preposition: "in" | "on" | "around";
}

export const MONTHS =
  "January February March April May June July August September October November December".split(
    " ",
  );
export const WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ");
/** The month in which each starts, north of the equator. */
export const SEASONS = new Map([
  ["spring", 3],
  ["summer", 6],
  ["autumn", 9],
  ["fall", 9],
  ["winter", 12],
]);

/** Months and days beyond their range carry over. */
const dayOf = (year: number, month = 1, day = 1): Day => midnight(year, month, day) / DAY_MS;

export function partsOf(day: Day) {
  const date = new Date(day * DAY_MS);
  return { year: date.getUTCFullYear(), month: date.getUTCMonth() + 1, day: date.getUTCDate() };
}

/** Monday is 0. */
export const weekdayOf = (day: Day): number => (new Date(day * DAY_MS).getUTCDay() + 6) % 7;

const isoDay = (day: Day): string => new Date(day * DAY_MS).toISOString().slice(0, 10);
const isoMonth = (day: Day): string => isoDay(day).slice(0, 7);
const isoYear = (day: Day): string => isoDay(day).slice(0, 4);
const exactly = (iso: string) => ({ at: iso, from: iso, to: iso });

const monthName = (day: Day): string => `${MONTHS[partsOf(day).month - 1]} ${isoYear(day)}`;
const dayName = (day: Day): string => `${partsOf(day).day} ${monthName(day)}`;

export const theDay = (day: Day, part?: string): Stretch => ({
  first: day,
  last: day,
  iso: exactly(isoDay(day)),
  name: part ? `the ${part} of ${dayName(day)}` : dayName(day),
  preposition: "on",
});

/** Nothing for a date that does not exist, such as 30 February. */
export function theDate(year: number, month: number, day: number): Stretch | undefined {
  const date = dayOf(year, month, day);
  return partsOf(date).month === month ? theDay(date) : undefined;
}

/** A run of days has no ISO 8601 form that Annals reads, so an event in it is dated by month. */
const theDays = (first: Day, last: Day, noun: string, preposition: "in" | "on"): Stretch => ({
  first,
  last,
  iso: { at: isoMonth(Math.floor((first + last) / 2)), from: isoDay(first), to: isoDay(last) },
  name: `the ${noun} of ${dayName(first)}`,
  preposition,
});

export function theWeek(around: Day): Stretch {
  const monday = around - weekdayOf(around);
  return theDays(monday, monday + 6, "week", "in");
}

function theWeekend(inWeekOf: Day): Stretch {
  const sunday = theWeek(inWeekOf).last;
  return theDays(sunday - 1, sunday, "weekend", "on");
}

export function theMonth(year: number, month: number): Stretch {
  const first = dayOf(year, month);
  const last = dayOf(year, month + 1) - 1;
  return { first, last, iso: exactly(isoMonth(first)), name: monthName(first), preposition: "in" };
}

/** The season that starts in `year`. An event in it is dated by the year of its middle. */
export function theSeason(year: number, season: string): Stretch {
  const month = SEASONS.get(season) ?? 1;
  const first = dayOf(year, month);
  const last = dayOf(year, month + 3) - 1;
  return {
    first,
    last,
    iso: { at: isoYear(dayOf(year, month + 1)), from: isoMonth(first), to: isoMonth(last) },
    name: `the ${season} of ${season === "winter" ? `${year}–${year + 1}` : year}`,
    preposition: "in",
  };
}

export const theYear = (year: number): Stretch => ({
  first: dayOf(year),
  last: dayOf(year + 1) - 1,
  iso: exactly(isoYear(dayOf(year))),
  name: String(year),
  preposition: "in",
});

/** The day, week, weekend, month or year that lies `count` of them from today. */
export function stepFrom(today: Day, count: number, unit: string): Stretch {
  const { year, month } = partsOf(today);
  if (unit === "day") return theDay(today + count);
  if (unit === "week") return theWeek(today + 7 * count);
  if (unit === "weekend") return theWeekend(today + 7 * count);
  if (unit === "month") return theMonth(year, month + count);
  return theYear(year + count * (unit === "decade" ? 10 : 1));
}

/** The date where the speaker was. An offset in `saidAt` outranks the zone, which outranks UTC. */
export function localDay(saidAt: string, timeZone: string | undefined): Day | undefined {
  const instant = parsePeriod(saidAt)?.start;
  if (instant === undefined || saidAt.length < "2000-01-01".length) return undefined;
  const isInUtc = /T[\d:.]+Z?$/.test(saidAt);
  return isInUtc && timeZone ? dayIn(timeZone, instant) : startOf(saidAt.slice(0, 10)) / DAY_MS;
}

// Making a format costs far more than using one, and messages in a row share a zone.
let latest: { timeZone: string; format: Intl.DateTimeFormat } | undefined;

function dayIn(timeZone: string, instant: number): Day {
  if (latest?.timeZone !== timeZone) {
    try {
      latest = { timeZone, format: new Intl.DateTimeFormat("en-US", { timeZone }) };
    } catch {
      // A zone that this runtime does not know costs a day at most, which beats losing the fact.
      return Math.floor(instant / DAY_MS);
    }
  }
  const parts = latest.format.formatToParts(instant);
  const part = (type: string) => Number(parts.find((each) => each.type === type)?.value);
  return dayOf(part("year"), part("month"), part("day"));
}
