import type { Dates } from "../ports/learning.ts";
import { endOf, startOf } from "../time.ts";
import { localDay, theDay, WEEKDAYS, weekdayOf } from "./dates/calendar.ts";
import { MAY_NAME_A_TIME, withRangesInFull } from "./dates/forms.ts";
import { mentionsIn } from "./dates/mentions.ts";
import { type Reading, readingsOf } from "./dates/readings.ts";

export interface Occasion {
  /** ISO 8601, with the speaker's offset if it is known. */
  readonly saidAt: string;
  /** An IANA name. It places a `saidAt` that is in UTC. */
  readonly timeZone?: string | undefined;
}

/**
 * When an English statement happened or was true, and its text with relative times made absolute.
 *
 * @example
 * datesIn("I ran a marathon yesterday", { saidAt: "2023-05-08T09:00:00+02:00" });
 * // { text: "I ran a marathon on 7 May 2023", occurredAt: "2023-05-07" }
 */
export function datesIn(said: string, { saidAt, timeZone }: Occasion): Dates & { text: string } {
  if (!MAY_NAME_A_TIME.test(said)) return { text: said };
  const text = withRangesInFull(said);
  const today = localDay(saidAt, timeZone);
  const mentions = mentionsIn(text).filter(
    ({ form }) => today !== undefined || form.kind === "fixed",
  );
  const readings = readingsOf(text, mentions, today ?? Infinity);
  return { text: madeAbsolute(text, readings), ...datesOf(readings) };
}

/** The day on the speaker's calendar, such as "Monday 8 May 2023". */
export function dayOfSaying({ saidAt, timeZone }: Occasion): string {
  const day = localDay(saidAt, timeZone);
  return day === undefined ? saidAt : `${WEEKDAYS[weekdayOf(day)]} ${theDay(day).name}`;
}

function datesOf(readings: readonly Reading[]): Dates {
  const first = (date: keyof Dates) => readings.find(({ gives }) => gives === date)?.stretch.iso;
  const occurredAt = first("occurredAt")?.at;
  const validFrom = first("validFrom")?.from;
  const validTo = first("validTo")?.to;
  const endsTooSoon = validFrom && validTo && endOf(validTo) <= startOf(validFrom);
  return {
    ...(occurredAt && { occurredAt }),
    ...(validFrom && { validFrom }),
    ...(validTo && !endsTooSoon && { validTo }),
  };
}

function madeAbsolute(text: string, readings: readonly Reading[]): string {
  let written = "";
  let copied = 0;
  for (const [i, reading] of readings.entries()) {
    const { form, start, end, part } = reading.mention;
    if (form.kind === "fixed" || form.kind === "lasting") continue;
    const previous = readings[i - 1];
    if (previous && repeatsYear(text, previous, reading)) {
      written += text.slice(copied, previous.mention.end);
      copied = end;
      continue;
    }
    const from = Math.max(copied, start - part.length);
    const phrase = phraseFor(reading);
    const opensSentence =
      reading.mention.before.trim() === part.trim() && /[A-Z]/.test(text.charAt(from));
    written += text.slice(copied, from) + (opensSentence ? capitalised(phrase) : phrase);
    copied = end;
  }
  return written + text.slice(copied);
}

/** In "last fall, last year" the second time adds nothing to the first. */
const repeatsYear = (text: string, previous: Reading, { mention, stretch }: Reading): boolean =>
  /^\d{4}$/.test(stretch.name) &&
  previous.stretch.name.endsWith(` ${stretch.name}`) &&
  /^,? (?:of )?$/.test(text.slice(previous.mention.end, mention.start));

function phraseFor({ mention, stretch }: Reading): string {
  const { form, role, part, before, after } = mention;
  const name = part.toLowerCase() + stretch.name;
  const isSubject = before.trim() === "" && /^ (?:is|was|has|will)\b/.test(after);
  // In "I moved in last week" the "in" belongs to the verb, but a second would read worse.
  const isLed = role !== undefined && form.kind !== "ahead";
  return isLed || isSubject ? name : `${stretch.preposition} ${name}`;
}

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
