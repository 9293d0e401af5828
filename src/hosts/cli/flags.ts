/** Options that several commands share, and the parsers of their values. */
import { type Command, InvalidArgumentError } from "commander";
import type { Filter, Memory, ScopeKeys } from "../../index.ts";

type Metadata = Memory["metadata"];

export const DEFAULT_SCOPE: ScopeKeys = { user: "me" };

export function positiveInteger(text: string): number {
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a whole number, 1 or more.");
}

export function wholeNumber(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a whole number.");
}

export function portNumber(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Expected a port, from 0 to 65535.");
}

export const repeated = (text: string, earlier: readonly string[] = []): string[] => [
  ...earlier,
  text,
];

export function pairs(text: string, earlier: ScopeKeys = {}): ScopeKeys {
  const [, key, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!key || !value) throw new InvalidArgumentError("Expected key=value.");
  if (Object.hasOwn(earlier, key) && earlier[key] !== value) {
    throw new InvalidArgumentError(`"${key}" was given another value already.`);
  }
  return { ...earlier, [key]: value };
}

export function json(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError("Expected JSON. If your shell eats its quotes, use --file.");
  }
}

/** A pair's value is always text, so other values come as a JSON object. */
export function metadata(text: string, earlier: Metadata = {}): Metadata {
  if (!text.trimStart().startsWith("{")) return { ...earlier, ...pairs(text) };
  try {
    return { ...earlier, ...(JSON.parse(text) as Metadata) };
  } catch {
    throw new InvalidArgumentError("Expected key=value or a JSON object.");
  }
}

export const withFilter = (command: Command): Command =>
  command
    .option("--kind <kind>", "only memories of this kind")
    .option("--entity <name>", "only memories about this person or thing")
    .option("--author <name>", "only what this author said")
    .option("--metadata <key=value>", "only with this metadata; repeatable", metadata);

/** Gathers the flags of `withFilter` into the library's `filter` option. */
export function filtered<Flags extends Filter>(flags: Flags) {
  const { kind, entity, author, metadata: entries, ...rest } = flags;
  return { ...rest, filter: { kind, entity, author, metadata: entries } };
}

/** What can be said of a statement, as it is remembered or corrected. */
export const withDetails = (command: Command): Command =>
  command
    .option("--id <id>", "your own id for it, which makes this safe to repeat")
    .option("--kind <kind>", "such as fact or preference")
    .option("--author <name>", "who said it")
    .option("--entity <name>", "a person or thing that it is about; repeatable", repeated)
    .option("--metadata <key=value>", "a label, or a JSON object of them; repeatable", metadata)
    .option("--said-at <time>", "when it was said")
    .option("--occurred-at <time>", "when it happened")
    .option("--valid-from <time>", "when it became true")
    .option("--valid-to <time>", "the last year, month, day or moment that it was true");

export const ABOUT_TIMES = "A time is ISO 8601: 2024, 2024-05, 2024-05-17 or 2024-05-17T09:30:00Z.";
