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
