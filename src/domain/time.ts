/** A stretch of time in epoch milliseconds: `start` is inside it and `end` is not. */
export interface Period {
  readonly start: number;
  readonly end: number;
}

export const DAY_MS = 86_400_000;

/** A timer that is set for longer than about 24 days fires at once. */
export const asDelay = (ms: number): number => Math.min(ms, 2 ** 31 - 1);

/** The earliest time that a `Date` can hold. */
export const DAWN = -8.64e15;

/** Later years take more digits, and would not sort as text. */
export const LAST_INSTANT = Date.UTC(9999, 11, 31);

const ISO_TIME =
  /^(\d{4})(?:-(\d\d)(?:-(\d\d)(?:T(\d\d):(\d\d)(?::(\d\d)(?:\.(\d{1,9}))?)?(Z|[+-]\d\d:\d\d)?)?)?)?$/;

/** Midnight UTC. Unlike `Date.UTC`, this leaves years below 100 alone. */
export const midnight = (year: number, month = 1, day = 1): number =>
  new Date(0).setUTCFullYear(year, month - 1, day);

/** The period that an ISO 8601 year, month, day or instant covers. Without an offset it is UTC. */
export function parsePeriod(text: string): Period | undefined {
  const match = ISO_TIME.exec(text);
  if (!match) return undefined;
  const year = Number(match[1]);
  if (!match[2]) return { start: midnight(year), end: midnight(year + 1) };

  const month = Number(match[2]);
  if (month < 1 || month > 12) return undefined;
  if (!match[3]) return { start: midnight(year, month), end: midnight(year, month + 1) };

  const day = midnight(year, month, Number(match[3]));
  if (new Date(day).getUTCMonth() !== month - 1) return undefined;
  if (!match[4]) return { start: day, end: day + DAY_MS };

  const instant = Date.parse(match[8] ? text : `${text}Z`);
  return Number.isNaN(instant) ? undefined : { start: instant, end: instant + 1 };
}

/** For times that were checked on their way in. */
export function periodOf(text: string): Period {
  const period = parsePeriod(text);
  if (!period) throw new RangeError(`Not an ISO 8601 time: ${text}`);
  return period;
}

export const startOf = (text: string): number => periodOf(text).start;

export const endOf = (text: string): number => periodOf(text).end;

export const overlaps = (a: Period, b: Period): boolean => a.start < b.end && b.start < a.end;

export const isoOf = (epochMs: number): string => new Date(epochMs).toISOString();

/** The time that starts first, of those that are given. */
export const earliest = (times: Iterable<string | undefined>): string | undefined => {
  let first: string | undefined;
  for (const time of times) {
    if (time !== undefined && (first === undefined || startOf(time) < startOf(first))) first = time;
  }
  return first;
};
