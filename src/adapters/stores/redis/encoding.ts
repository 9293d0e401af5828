/** How values cross to Lua, which never parses JSON: its cjson changes some numbers and strings. */
import type { StoredEvent } from "../../../domain/codec.ts";
import type { Head } from "../../../domain/head.ts";

export const SEQ_DIGITS = 10;
const MAX_INTEGER = 2 ** 31 - 1;

/** For a position or a limit that stands for "all". */
export const integer = (value: number): number => Math.max(0, Math.min(value, MAX_INTEGER));

/** One argument however many there are, since Redis 6 takes only a million. */
export const lines = (items: readonly (string | number)[]): string => items.join("\n");

/** Holds no line break, and is never the start of another. */
export const quoted = (name: string): string => JSON.stringify(name);

/** In order of their text, one tag's entries are together and in order of `seq`. */
export const tagEntry = (tag: string, seq: number): string =>
  quoted(tag) + `${seq}`.padStart(SEQ_DIGITS, "0");

/** Tells an empty text from none. */
export const optional = (text: string | null | undefined): string =>
  typeof text === "string" ? `=${text}` : "";

export const headValues = (head: Head) => [head.seq, head.erasure, JSON.stringify(head)];

/** The part of an event that is never erased. */
export const recordOf = ({ hash, envelope }: StoredEvent): string => `${hash}\n${envelope}`;

export type EventReply = [seq: number, record: string, body: string | null];

export function eventOf([seq, record, body]: EventReply): StoredEvent {
  const end = record.indexOf("\n");
  return { seq, hash: record.slice(0, end), envelope: record.slice(end + 1), body };
}
