const numbers = new Intl.NumberFormat();
const dates = (options: Intl.DateTimeFormatOptions) => new Intl.DateTimeFormat(undefined, options);

// A bare month or day is the same everywhere, so it must not slip into the reader's time zone.
const MONTH = dates({ year: "numeric", month: "long", timeZone: "UTC" });
const DAY = dates({ dateStyle: "medium", timeZone: "UTC" });
const LOCAL_DAY = dates({ dateStyle: "medium" });
const MOMENT = dates({ dateStyle: "medium", timeStyle: "short" });

const instant = (time: string) => new Date(/T[\d:.]+$/.test(time) ? `${time}Z` : time);

export const number = (value: number): string => numbers.format(value);

export const count = (value: number, one: string, many = `${one}s`): string =>
  `${number(value)} ${value === 1 ? one : many}`;

export const memoryCount = (value: number): string => count(value, "memory", "memories");

/** As exact as it was given, down to the day. */
export function date(time: string): string {
  const at = instant(time);
  if (time.length === 4 || Number.isNaN(at.getTime())) return time;
  return (time.length === 7 ? MONTH : time.length === 10 ? DAY : LOCAL_DAY).format(at);
}

export const moment = (time: string): string =>
  time.includes("T") ? MOMENT.format(instant(time)) : date(time);

export function size(bytes: number): string {
  const step = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 3);
  return `${number(Number((bytes / 1000 ** step).toFixed(1)))} ${["bytes", "KB", "MB", "GB"][step]}`;
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const shortened = (text: string, length: number): string =>
  text.length <= length ? text : `${text.slice(0, length).replace(/[\uD800-\uDBFF]$/, "")}…`;

export const tally = (added: { memories: number; messages: number; conversations: number }) =>
  `${memoryCount(added.memories)}, ${count(added.messages, "message")} and ${count(added.conversations, "conversation")}`;
