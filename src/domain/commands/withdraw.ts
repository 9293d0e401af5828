import { findMessage, type ObservedMessage, searchableText } from "../conversation.ts";
import { is, type Source } from "../events.ts";
import type { Ledger } from "../ledger.ts";
import { Memories } from "../memory.ts";
import { unique } from "../values.ts";
import type { Circumstances, Draft, Origin } from "./decision.ts";

export interface Edit {
  readonly text: string;
  readonly revision: number;
}

export const wordingOf = ({ body, revision = 0 }: ObservedMessage): Edit => ({
  text: searchableText(body),
  revision,
});

/** Whether this revision of a message says what a memory was taken from. */
export const supports = (wording: Edit, { revision = 0, quote }: Source): boolean =>
  wording.revision === revision || (!!quote && wording.text.includes(quote));

/** Retires the memories that rested only on words which these edits, by message key, remove. */
export function withdrawUnsupported(
  ledger: Ledger,
  edits: ReadonlyMap<string, Edit>,
  origin: Origin,
  { newId, now }: Circumstances,
): Draft[] {
  const stillSays = (source: Source): boolean => {
    const { key, message } = findMessage(ledger, source.conversation, source.messageId);
    const latest = edits.get(key) ?? (message && wordingOf(message));
    return latest !== undefined && supports(latest, source);
  };

  const memories = new Memories(ledger, now);
  const targets = [...edits]
    .flatMap(([key, { revision }]) => (revision > 0 ? ledger.derivedFrom(key) : []))
    .filter((event) => is(event, "memory.saved"))
    .flatMap((member) => {
      const family = memories.family(member);
      const standing = family.representative(member);
      const isSupported = family
        .absorbed(standing)
        .some(({ body }) => !body?.sources?.length || body.sources.some(stillSays));
      return isSupported || family.isRetired(standing) ? [] : [standing.id];
    });
  if (targets.length === 0) return [];
  return [{ type: "memory.withdrawn", id: newId(), origin, targets: unique(targets), body: null }];
}
