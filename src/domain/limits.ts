import { AnnalsError } from "./errors.ts";
import type { Metadata } from "./events.ts";
import { byteLength } from "./text.ts";
import { asDelay } from "./time.ts";
import { defined, isPlainObject } from "./values.ts";

/** What is refused before any write. */
export interface Limits {
  readonly memoryBytes: number;
  /** A message's content and attachments together. */
  readonly messageBytes: number;
  readonly metadataBytes: number;
  /** The content of a package's record. */
  readonly recordBytes: number;
  readonly jsonDepth: number;
  /** All files of one import, unpacked. */
  readonly importBytes: number;
  /** How long an extractor, judge or summariser may take to answer. */
  readonly replyMs: number;
  /** How long a node that has died keeps others from its background work. */
  readonly leaseMs: number;
}

export const DEFAULT_LIMITS: Limits = {
  memoryBytes: 16 * 2 ** 10,
  messageBytes: 4 * 2 ** 20,
  metadataBytes: 64 * 2 ** 10,
  recordBytes: 2 ** 20,
  jsonDepth: 128,
  importBytes: 8 * 2 ** 30,
  replyMs: 120_000,
  leaseMs: 15_000,
};

/** The defaults, where a host gives no other. */
export function limitsFrom(given: { [Name in keyof Limits]?: number | undefined } = {}): Limits {
  const limits = { ...DEFAULT_LIMITS, ...defined(given) };
  return { ...limits, replyMs: asDelay(limits.replyMs), leaseMs: asDelay(limits.leaseMs) };
}

export function checkSize(what: string, text: string, limits: Limits, limit: keyof Limits): void {
  const allowed = limits[limit];
  // No UTF-16 unit takes more than three bytes, so most texts need no encoding to pass.
  if (text.length * 3 <= allowed) return;
  const bytes = byteLength(text);
  if (bytes <= allowed) return;
  throw new AnnalsError(
    "too_large",
    `${what} takes ${bytes} bytes and the limit is ${allowed}. Shorten it, or raise limits.${limit}.`,
    { details: { bytes, limit: allowed, setting: limit } },
  );
}

/** Refuses what JSON would lose or change, such as a `Date`, `NaN` or a cycle. */
export function checkJson(name: string, json: unknown, limits: Limits, limit: keyof Limits): void {
  const visit = (value: unknown, path: string, depth: number): void => {
    if (value === null || typeof value === "string" || typeof value === "boolean") return;
    if (Number.isFinite(value)) return;
    if (!Array.isArray(value) && !isPlainObject(value)) {
      throw new AnnalsError("invalid_input", `Invalid ${path}: expected a JSON value.`);
    }
    if (depth > limits.jsonDepth) {
      throw new AnnalsError(
        "too_large",
        `The ${name} is nested over ${limits.jsonDepth} deep, or holds itself. Flatten it, or raise limits.jsonDepth.`,
      );
    }
    for (const [key, member] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      if (member !== undefined || Array.isArray(value)) visit(member, `${path}.${key}`, depth + 1);
    }
  };
  visit(json, name, 1);
  checkSize(`The ${name}`, JSON.stringify(json), limits, limit);
}

export function checkMetadata(metadata: Metadata | undefined, limits: Limits): void {
  if (metadata !== undefined) checkJson("metadata", metadata, limits, "metadataBytes");
}

/** A write waits its turn, and by then the caller may have changed its own object. */
export function copyOfMetadata(metadata: Metadata | undefined, limits: Limits) {
  checkMetadata(metadata, limits);
  return metadata && (JSON.parse(JSON.stringify(metadata)) as Metadata);
}
