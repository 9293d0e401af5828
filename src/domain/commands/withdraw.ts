import { findMessage, searchableText } from "../conversation.ts";
import { is, type Source } from "../events.ts";
import type { Ledger } from "../ledger.ts";
import { Memories } from "../memory.ts";
import { unique } from "../values.ts";
import type { Circumstances, Draft, Origin } from "./decision.ts";

export interface Edit {
  readonly text: string;
  readonly revision: number;
}

/** Retires the memories that rested only on words which these edits, by message key, remove. */
export function withdrawUnsupported(
  ledger: Ledger,
  edits: ReadonlyMap<string, Edit>,
  origin: Origin,
  { newId, now }: Circumstances,
): Draft[] {
  const stillSays = ({ conversation, messageId, revision = 0, quote }: Source): boolean => {
    const { key, message } = findMessage(ledger, conversation, messageId);
    const latest =
      edits.get(key) ??
      (message && { text: searchableText(message.body), revision: message.revision ?? 0 });
    return latest?.revision === revision || (!!quote && !!latest?.text.includes(quote));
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
