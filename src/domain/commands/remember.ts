import { findMessage, isSilenced } from "../conversation.ts";
import { AnnalsError } from "../errors.ts";
import { isLive, type Metadata, type Source } from "../events.ts";
import { hostMemoryKey } from "../keys.ts";
import type { Ledger } from "../ledger.ts";
import { Memories, type Memory, type SavedMemory } from "../memory.ts";
import { quoted } from "../text.ts";
import { endOf, startOf } from "../time.ts";
import { unique } from "../values.ts";
import { type Circumstances, type Decider, type Draft, nothingToWrite } from "./decision.ts";

export interface Statement {
  readonly text: string;
  readonly id?: string | undefined;
  readonly kind?: string | undefined;
  readonly author?: string | undefined;
  readonly saidAt?: string | undefined;
  readonly occurredAt?: string | undefined;
  readonly validFrom?: string | undefined;
  readonly validTo?: string | undefined;
  readonly entities?: readonly string[] | undefined;
  readonly metadata?: Metadata | undefined;
}

const DEFAULT_KIND = "fact";

/** Now, unless the clock stands still or was set back: then just above all that is held. */
export const rankOfNow = ({ now, head }: Circumstances): number => Math.max(now, head.topRank + 1);

export const rankOf = ({ validFrom, saidAt }: Statement, circumstances: Circumstances): number =>
  Math.min(rankOfNow(circumstances), ...[validFrom, saidAt].flatMap((t) => (t ? startOf(t) : [])));

export const remember =
  (statement: Statement, cited: readonly Source[] = []): Decider<Memory> =>
  (ledger, circumstances) => {
    const memories = new Memories(ledger, circumstances.now);
    const repeat = earlierAttempt(memories, statement);
    if (repeat) return nothingToWrite(memories.view(repeat));

    const sources = cited.map((source) => resolveSource(ledger, source));
    const draft = draftMemory(statement, rankOf(statement, circumstances), circumstances);
    return {
      events: [sources.length > 0 ? citing(sources, draft) : draft],
      reply: viewOf(draft, circumstances),
    };
  };

export type MemoryDraft = Extract<Draft, { type: "memory.saved" }>;

const citing = (sources: readonly Resolved[], draft: MemoryDraft): MemoryDraft => ({
  ...draft,
  from: unique(sources.map(({ key }) => key)),
  body: { ...draft.body, sources: sources.map(({ source }) => source) },
});

export function draftMemory(
  { id: hostId, kind = DEFAULT_KIND, ...statement }: Statement,
  rank: number,
  { newId, head }: Circumstances,
): MemoryDraft {
  const { validFrom, validTo } = statement;
  if (validFrom && validTo && endOf(validTo) <= startOf(validFrom)) {
    throw new AnnalsError(
      "invalid_input",
      `validTo (${validTo}) is before validFrom (${validFrom}).`,
    );
  }
  return {
    type: "memory.saved",
    id: newId(),
    origin: "host",
    key: hostId === undefined ? undefined : hostMemoryKey(hostId),
    body: Object.assign(statement, { kind, rank, turn: head.seq + 1, hostId }),
  };
}

export const viewOf =
  ({ id }: MemoryDraft, { now }: Circumstances) =>
  (ledger: Ledger): Memory => {
    const saved = ledger.byId(id, "memory.saved");
    if (!saved || !isLive(saved, "memory.saved")) throw new Error("A saved memory went missing");
    return new Memories(ledger, now).view(saved);
  };

/** The memory that an earlier call with the same id and text saved. */
export function earlierAttempt(
  memories: Memories,
  { id, text }: Statement,
): SavedMemory | undefined {
  const known = id === undefined ? undefined : memories.find(id);
  if (id === undefined || !known) return undefined;
  if (!isLive(known, "memory.saved")) {
    throw new AnnalsError(
      "forgotten",
      `The memory with id ${quoted(id)} was forgotten, and its id is not used again. Choose another.`,
    );
  }
  if (known.body.text !== text) throw idTaken(id);
  return known;
}

export const idTaken = (id: string): AnnalsError =>
  new AnnalsError(
    "id_conflict",
    `The id ${quoted(id)} belongs to another memory. Correct that one, or choose another id.`,
  );

interface Resolved {
  readonly key: string;
  readonly source: Source;
}

function resolveSource(ledger: Ledger, source: Source): Resolved {
  const { key, message, erasedKey } = findMessage(ledger, source.conversation, source.messageId);
  const name = `message ${quoted(source.messageId)} of conversation ${quoted(source.conversation)}`;
  if (message ? isSilenced(ledger, key) : erasedKey) {
    throw new AnnalsError(
      "forgotten",
      `What ${name} said was forgotten, so it cannot be a source.`,
    );
  }
  if (!message) throw new AnnalsError("not_found", `There is no ${name}. Observe it first.`);
  return { key, source: { ...source, revision: message.revision } };
}
