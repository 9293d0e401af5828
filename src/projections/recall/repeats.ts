/**
 * A reply names, in its metadata, the memories that it was shown and repeats. That is worked out as
 * it is stored: a forgotten memory has no words left to compare, and recall need only look up ids.
 */
import type { Metadata, Role } from "../../domain/events.ts";
import type { Profile } from "../../domain/learning/profile.ts";
import { isPlainObject, unique } from "../../domain/values.ts";
import { termsOf } from "../text/words.ts";
import type { Hit } from "./gate.ts";
import { queryOfWords } from "./query.ts";

const REPEATS = "annals.repeats";
/** Of a fact's telling words. "Avoid peanuts" repeats "I am allergic to peanuts". */
const REPEATED_SHARE = 0.5;

/** A text that a model was given, and the memories that it rests on. */
export type Shown = Profile["lines"][number];

export function repeatedIn({ role, metadata }: { role: Role; metadata: Metadata }): string[] {
  const ids: unknown = role === "assistant" ? metadata[REPEATS] : undefined;
  return Array.isArray(ids) ? ids.filter((id) => typeof id === "string") : [];
}

export const shownIn = (hits: readonly Hit[], profile: readonly Shown[]): Shown[] => [
  ...hits.map((hit) => ({
    text: hit.text,
    memories: hit.type === "memory" ? [hit.memory.id] : repeatedIn(hit),
  })),
  ...profile,
];

export function notingRepeats(
  metadata: Metadata | undefined,
  reply: string,
  shown: readonly Shown[],
): Metadata | undefined {
  // Spreading metadata that is invalid would hide that from the engine.
  if (shown.length === 0 || (metadata !== undefined && !isPlainObject(metadata))) return metadata;
  const said = new Set(termsOf(reply));
  const ids = shown.flatMap(({ text, memories }) => {
    const { terms } = queryOfWords(text);
    const shared = terms.filter((term) => said.has(term)).length;
    return shared > 0 && shared >= terms.length * REPEATED_SHARE ? memories : [];
  });
  return ids.length > 0 ? { ...metadata, [REPEATS]: unique(ids) } : metadata;
}
