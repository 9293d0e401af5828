import type { Forgotten, ScopeKeys } from "../../../index.ts";

/** Annals's own ids, and version 4 UUIDs. Other ids may all begin alike, so are shown whole. */
const RANDOM_ID = /^([\da-f]{32}|[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[\da-f]{4}-[\da-f]{12})$/i;

export const shortId = (id: string): string => (RANDOM_ID.test(id) ? id.slice(0, 8) : id);

/** As `--source` takes it. */
export const sourceName = (source: { conversation: string; messageId: string }): string =>
  `${shortId(source.conversation)}/${shortId(source.messageId)}`;

export const scopeName = (keys: ScopeKeys): string =>
  Object.entries(keys)
    .map(([key, value]) => `${key}=${value}`)
    .join(" ");

export const numeral = (value: number): string => value.toLocaleString("en");

export const count = (value: number, noun: string): string =>
  `${numeral(value)} ${value === 1 ? noun : `${noun.replace(/y$/, "ie")}s`}`;

export const tally = ({ memories, messages }: Forgotten): string =>
  `${count(memories, "memory")} and ${count(messages, "message")}`;

export const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

export const dayOf = (time: string): string => time.slice(0, 10);

export function excerpt(text: string, maxLength: number): string {
  const line = text.trim().replaceAll(/\s+/g, " ");
  return line.length > maxLength ? `${line.slice(0, maxLength).toWellFormed().trimEnd()}…` : line;
}

/** Joins the notes that apply. */
export const notes = (...candidates: (string | false | undefined)[]): string =>
  candidates.filter(Boolean).join(" · ");
