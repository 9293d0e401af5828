/**
 * A key says that two events are about the same thing. Keys are hashes, so they can outlive the
 * erasure of what they name. Every formula here is part of the stored format.
 */
import { configure } from "safe-stable-stringify";
import { digestOf } from "./digest.ts";

const stringify = configure({ deterministic: true, circularValue: TypeError });

/** JSON with sorted keys, so that equal values always have equal bytes. */
export const canonicalJson = (value: unknown): string => stringify(value) ?? "null";

export const keyOf = (...parts: unknown[]): string => digestOf(canonicalJson(parts)).slice(0, 32);

export type ScopeKeys = Readonly<Record<string, string>>;

/** A scope with this key holds the records of an AgentPM package, and no personal memory. */
export const PACKAGE_KEY = "agentpm:package";

export const STREAM_PATTERN = "[0-9a-fr][0-9a-f]{31}";

export const STREAM_ID = new RegExp(`^${STREAM_PATTERN}$`);

export function streamOf(scope: ScopeKeys): string {
  const hash = keyOf("stream", scope);
  return Object.hasOwn(scope, PACKAGE_KEY) ? RECORDS_PREFIX + hash.slice(1) : hash;
}

/** Streams of records follow this in order, and all others come before it. */
export const RECORDS_PREFIX = "r";

export const holdsRecords = (stream: string): boolean => stream.startsWith(RECORDS_PREFIX);

export const holdsAll = (keys: ScopeKeys, match: ScopeKeys): boolean =>
  Object.entries(match).every(([name, value]) => keys[name] === value);

export const conversationKey = (conversation: string): string =>
  keyOf("conversation", conversation);

export const messageKey = (conversation: string, id: string): string =>
  keyOf("message", conversation, id);

export const messageAlias = (id: string): string => keyOf("alias", id);

export const hostMemoryKey = (id: string): string => keyOf("memory", id);

export const importedMemoryKey = (text: string, context = ""): string =>
  keyOf("imported", context, text);

/** The same for the same words, whichever file or layout of an export they come in. */
export const statementFingerprint = (text: string): string =>
  keyOf("statement", text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? text);

/** An erased key stays erased for good, so a subject that is wanted back goes on under this one. */
export const nextGeneration = (key: string): string => keyOf("again", key);
