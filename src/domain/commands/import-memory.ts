/** Takes in a memory from another product, with what that product knew of its history. */
import { type Event, is, isErased, isLive } from "../events.ts";
import { byRank, replaces } from "../family.ts";
import { importedMemoryKey, keyOf, statementFingerprint } from "../keys.ts";
import type { Ledger } from "../ledger.ts";
import { Memories, type SavedMemory } from "../memory.ts";
import type { ImportedMemory } from "../ports/importer.ts";
import { DAWN, earliest, isoOf } from "../time.ts";
import { type Circumstances, type Decider, type Draft, nothingToWrite } from "./decision.ts";
import { draftMemory, type MemoryDraft, rankOf } from "./remember.ts";

/** Part of the stored format. Every wording of one row of the source shares it. */
const importedRowKey = (sourceId: string): string => keyOf("imported row", sourceId);

type Outcome = "added" | "unchanged" | "forgotten";

export const importMemory =
  (memory: ImportedMemory, reviveForgotten: boolean): Decider<Outcome> =>
  (ledger, circumstances) => {
    const { text, context, sourceId, ended } = memory;
    const memories = new Memories(ledger, circumstances.now);
    const { key, erased } = ledger.generations(
      sourceId === undefined ? importedMemoryKey(text, context) : importedRowKey(sourceId),
    );
    const versions = versionsUnder(ledger, key);
    const successor = successorOf(ledger, ended?.by, key);
    const fingerprint = statementFingerprint(text);
    const draft = (): MemoryDraft => ({
      ...draftOf(memory, circumstances),
      origin: "import",
      key,
      fingerprint,
    });

    const held = versions.findLast(({ body }) => body.text === text);
    if (held) {
      // A later export may say that it no longer holds.
      if (memories.family(held).isRetired(held)) return nothingToWrite("unchanged");
      if (successor && byRank(held, successor) < 0) {
        return { events: [update(held, successor, circumstances)], reply: () => "unchanged" };
      }
      const gainsEnd = ended
        ? memories.view(held).status === "current"
        : memory.validTo !== undefined && held.body.validTo === undefined;
      if (!gainsEnd) return nothingToWrite("unchanged");
      // Equal in key and text, it takes the place of the held one as its duplicate.
      const copy = withBody(draft(), { rank: held.body.rank, turn: (held.body.turn ?? 0) + 1 });
      return { events: [closed(copy, memory, circumstances)], reply: () => "added" };
    }

    const namesakes = savedAmong(ledger.tagged(fingerprint));
    const earlier = versions.length > 0 ? [] : savedAmong(erased.flatMap((k) => ledger.withKey(k)));
    const forgotten = [...namesakes, ...earlier].filter(isErased);
    // Erasure lifts no retirement, so what had been replaced is not revived as current.
    const wasReplaced = forgotten.some(
      (old) =>
        old.fingerprint === fingerprint && memories.family(old).retirements(old).some(replaces),
    );
    if (forgotten.length > 0 && (!reviveForgotten || wasReplaced))
      return nothingToWrite("forgotten");
    if (namesakes.some((old) => memories.family(old).wasCorrected(old)))
      return nothingToWrite("unchanged");

    const events = placed(draft(), memory, { previous: versions.at(-1), successor }, circumstances);
    return { events, reply: () => "added" };
  };

const savedAmong = (events: readonly Event[]) => events.filter((e) => is(e, "memory.saved"));

const versionsUnder = (ledger: Ledger, key: string): SavedMemory[] =>
  ledger
    .withKey(key)
    .filter((event) => isLive(event, "memory.saved"))
    .toSorted(byRank);

function successorOf(ledger: Ledger, sourceId: string | undefined, ownKey: string) {
  if (sourceId === undefined) return undefined;
  const { key } = ledger.generations(importedRowKey(sourceId));
  return key === ownKey ? undefined : versionsUnder(ledger, key).at(-1);
}

function draftOf(memory: ImportedMemory, circumstances: Circumstances): MemoryDraft {
  const { text, saidAt, validTo, metadata, entities } = memory;
  const statement = { text, saidAt, validTo, metadata, entities };
  const rank = saidAt === undefined ? DAWN : rankOf(statement, circumstances);
  return draftMemory(statement, rank, circumstances);
}

/** The new memory, linked to other words under its id and to the memory that replaced it. */
function placed(
  draft: MemoryDraft,
  memory: ImportedMemory,
  { previous, successor }: Record<"previous" | "successor", SavedMemory | undefined>,
  circumstances: Circumstances,
): Draft[] {
  // A row's last state is history, whatever date its words bear.
  const rank = Math.max(draft.body.rank, (memory.ended && previous?.body.rank) ?? DAWN);
  const ranked = withBody(draft, { rank });
  const isStale = previous && rank < previous.body.rank;
  const newer = isStale ? previous : successor;
  const own = newer ? below(newer, ranked) : closed(ranked, memory, circumstances);
  const followsPrevious = previous && !isStale && own.body.rank >= previous.body.rank;
  return [
    own,
    ...(followsPrevious ? [update(previous, own, circumstances)] : []),
    ...(newer ? [update(own, newer, circumstances)] : []),
  ];
}

const withBody = (draft: MemoryDraft, fields: Partial<MemoryDraft["body"]>): MemoryDraft => ({
  ...draft,
  body: { ...draft.body, ...fields },
});

/** Retirements point up the ranks, and the source's word on order outweighs its dates. */
const below = ({ body: { rank, turn = 0 } }: SavedMemory, draft: MemoryDraft): MemoryDraft =>
  draft.body.rank < rank ? draft : withBody(draft, { rank, turn: turn - 1 });

/** History with no successor here has ended by now at the latest. */
const closed = (draft: MemoryDraft, { ended, validTo }: ImportedMemory, { now }: Circumstances) =>
  ended ? withBody(draft, { validTo: earliest([validTo, ended.at, isoOf(now - 1)]) }) : draft;

const update = (older: { id: string }, newer: { id: string }, { newId }: Circumstances): Draft => ({
  type: "memory.linked",
  id: newId(),
  origin: "import",
  links: [{ kind: "update", newer: newer.id, older: older.id }],
  from: [newer.id, older.id],
  body: { judge: "import", reason: "The export says that one replaced the other." },
});
