export type JsonObject = Readonly<Record<string, unknown>>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const isArray = (value: unknown): value is readonly unknown[] => Array.isArray(value);

export const isAbsent = (value: unknown): value is null | undefined =>
  value === undefined || value === null;

export const objectsIn = (value: unknown): JsonObject[] =>
  isArray(value) ? value.filter(isObject) : [];

/**
 * A string that every store and tokenizer takes: no NUL and no lone surrogate.
 * Empty if the value is blank or not a string.
 */
export function textOf(value: unknown): string {
  if (typeof value !== "string") return "";
  const text = value.replaceAll("\0", "").toWellFormed();
  return /\S/.test(text) ? text : "";
}

/** An id, which some sources write as a number. Empty if there is none. */
export const idOf = (value: unknown): string =>
  typeof value === "number" ? String(value) : textOf(value);

/** A word of a format's own, however a round trip through other tools has spelled it. */
export const labelOf = (value: unknown): string =>
  textOf(value).normalize("NFKC").trim().toLowerCase();

const isoTime =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(?:Z|([+-]\d\d):?(\d\d)?)?)?$/i;

/** An ISO 8601 time, in UTC unless it says otherwise. `Date` alone would guess at anything else. */
export function timeOf(value: unknown): string | undefined {
  const [, day, clock = "00:00", hours = "+00", minutes = "00"] =
    isoTime.exec(textOf(value).trim()) ?? [];
  const time = new Date(`${day}T${clock}${hours}:${minutes}`);
  if (!day || Number.isNaN(time.getTime())) return undefined;
  // `Date` rolls 30 February over into March.
  return new Date(day).toISOString().startsWith(day) ? time.toISOString() : undefined;
}

/** Later than this, a year has five digits: the number was not in seconds. */
const maxEpochSeconds = Date.UTC(10_000) / 1000;

/** A time given as seconds since 1970, or in ISO 8601. */
export function epochOrTimeOf(value: unknown): string | undefined {
  const seconds = /^\d{9,}(\.\d+)?$/.test(textOf(value)) ? Number(value) : value;
  if (typeof seconds !== "number") return timeOf(value);
  if (!(seconds > 0 && seconds < maxEpochSeconds)) return undefined;
  // By way of microseconds, because a float may fall just short of the millisecond it stands for.
  return new Date(Math.round(seconds * 1e6) / 1e3).toISOString();
}
