import {
  type Circumstances,
  type Decider,
  type Draft,
  nothingToWrite,
} from "../commands/decision.ts";
import { draftMemory, type MemoryDraft, rankOf } from "../commands/remember.ts";
import type { ObservedMessage } from "../conversation.ts";
import { reachOfErasure } from "../erasure.ts";
import { isLive } from "../events.ts";
import { isUserMade } from "../family.ts";
import { Erasure } from "../head.ts";
import { keyOf } from "../keys.ts";
import type { Ledger } from "../ledger.ts";
import { Memories, type SavedMemory } from "../memory.ts";
import type { Fact } from "../ports/learning.ts";
import { isUnfinished, jobFor, receipt } from "./jobs.ts";
import { isStillShown } from "./turns.ts";

/** Why a request to forget removed nothing. */
export type Refusal = "no_match" | "unclear" | "turned_off";

export interface Distilled {
  readonly extractor: string;
  /** The earlier turns that the extractor was shown. */
  readonly before: readonly ObservedMessage[];
  /** `target` is the id of the memory that a spoken correction means. */
  readonly facts: readonly (Fact & { readonly target?: string | undefined })[];
  /** The ids of the memories that the message asks to forget. */
  readonly forgets: readonly string[];
  readonly refusal?: Refusal | undefined;
  /** It names what the user wants forgotten, so it is no longer recalled, whatever it erased. */
  readonly isSilenced?: boolean;
}

/**
 * Records what came of a message, unless it was erased, edited or distilled in the meantime. If a
 * turn before it was forgotten or edited, the job stays pending: a fact may draw on that turn.
 */
export const recordDistilled =
  (
    message: ObservedMessage,
    { extractor, before, facts, forgets, refusal, isSilenced }: Distilled,
  ): Decider<void> =>
  (ledger, circumstances) => {
    const job = jobFor(message);
    if (!job || !isUnfinished(ledger, message)) return nothingToWrite(undefined);
    if (!before.every((turn) => isStillShown(ledger, turn))) return nothingToWrite(undefined);

    const known = factsAccountedFor(message, ledger, circumstances);
    const drafts = facts.flatMap((fact, position) => {
      if (known.has(fact.text)) return [];
      known.add(fact.text);
      const draft = draftFact(message, fact, position, extractor, circumstances);
      return [asCorrection(draft, fact.target, ledger, circumstances)];
    });

    const from = isSilenced ? [job.subject] : undefined;
    const events: Draft[] = [...drafts, { ...receipt(job, circumstances, refusal), from }];
    if (forgets.length === 0) return { events, reply: () => undefined };
    const erasure: Draft = {
      type: "subjects.forgotten",
      id: circumstances.newId(),
      origin: "engine",
      targets: forgets,
      from: [job.subject],
      body: null,
    };
    return {
      events: [...events, erasure],
      erase: (after) => new Erasure(reachOfErasure(after, forgets)),
      reply: () => undefined,
    };
  };

/**
 * What earlier revisions gave that must not be saved again: it still rests on words in the message,
 * or has been replaced since. A fact that was only reworded is saved anew, with its new evidence.
 */
function factsAccountedFor(
  { key = "", body: { content } }: ObservedMessage,
  ledger: Ledger,
  { now }: Circumstances,
): Set<string> {
  const memories = new Memories(ledger, now);
  const isAccountedFor = (memory: SavedMemory) => {
    const family = memories.family(memory);
    const standing = family.representative(memory);
    if (family.isRetired(standing)) return !family.isWithdrawn(standing);
    const { sources = [] } = memory.body;
    return sources.some(({ quote }) => !quote || content.includes(quote));
  };
  const saved = ledger.derivedFrom(key).filter((event) => isLive(event, "memory.saved"));
  return new Set(saved.filter(isAccountedFor).map(({ body }) => body.text));
}

function draftFact(
  { key = "", seq, revision, origin, body: message }: ObservedMessage,
  { text, quote, kind, entities, occurredAt, validFrom, validTo }: Fact,
  position: number,
  extractor: string,
  circumstances: Circumstances,
): MemoryDraft {
  const { conversation, id: messageId, author, at: saidAt, metadata } = message;
  const statement = {
    text,
    kind,
    entities,
    occurredAt,
    validFrom,
    validTo,
    author,
    saidAt,
    metadata,
  };
  const draft = draftMemory(statement, rankOf(statement, circumstances), circumstances);
  return {
    ...draft,
    origin: origin === "import" ? "import" : "engine",
    key: keyOf("fact", key, revision ?? 0, position),
    from: [key],
    body: {
      ...draft.body,
      // Facts of one moment are in the order of their messages, and then of their sentences.
      turn: seq + 1 - 1 / (position + 1),
      extractor,
      sources: [{ conversation, messageId, revision, quote }],
    },
  };
}

/** Said in a live chat, it is the user's own act. From an import, it is only a link. */
function asCorrection(
  draft: MemoryDraft,
  id: string | undefined,
  ledger: Ledger,
  circumstances: Circumstances,
): MemoryDraft {
  const target = id === undefined ? undefined : ledger.byId(id, "memory.saved");
  if (!target || !isLive(target, "memory.saved")) return draft;
  const family = new Memories(ledger, circumstances.now).family(target);
  if (family.isRetired(target)) return draft;

  const links = [{ kind: "correction", newer: draft.id, older: target.id } as const];
  if (draft.origin !== "import") {
    // Ranked by when it was said and not when it was distilled, or it would retire later remarks.
    const saidAt = rankOf({ text: draft.body.text, saidAt: draft.body.saidAt }, circumstances);
    const isAbove = saidAt === target.body.rank && (draft.body.turn ?? 0) > (target.body.turn ?? 0);
    const rank = isAbove ? saidAt : Math.max(saidAt, target.body.rank + 1);
    return { ...draft, origin: "user", links, body: { ...draft.body, rank } };
  }
  const isProtected = family.absorbed(target).some(isUserMade);
  return !isProtected && target.body.rank < draft.body.rank ? { ...draft, links } : draft;
}
