/** The judge picks the kind of a link. Its direction, and whether it may retire, are settled here. */
import { type Decider, type Draft, nothingToWrite } from "../commands/decision.ts";
import { isLive, type Link } from "../events.ts";
import { byRank, isUserMade, replaces } from "../family.ts";
import { matches } from "../filter.ts";
import { Memories, type SavedMemory } from "../memory.ts";
import type { Claim, Verdict } from "../ports/learning.ts";
import { DAWN, endOf, startOf } from "../time.ts";
import { defined } from "../values.ts";
import { isUnfinished, jobFor, receipt } from "./jobs.ts";

export interface Ruling extends Pick<Verdict, "kind" | "reason"> {
  /** The id of the memory that the new one was compared with. */
  readonly other: string;
}

export function claimOf({ origin, from, body }: SavedMemory): Claim {
  const { text, kind, saidAt, occurredAt, validFrom, validTo } = body;
  const isImported = origin === "import" && from === undefined;
  return defined({ text, kind, saidAt, occurredAt, validFrom, validTo, isImported });
}

/** Records a judge's rulings. Those about memories erased or retired in the meantime are dropped. */
export const recordVerdicts =
  (memory: SavedMemory, judge: string, rulings: readonly Ruling[]): Decider<void> =>
  (ledger, circumstances) => {
    const job = jobFor(memory);
    if (!job || !isUnfinished(ledger, memory)) return nothingToWrite(undefined);
    const memories = new Memories(ledger, circumstances.now);
    const own = ledger.byId(memory.id, "memory.saved");

    const drafts: Draft[] = [];
    const retired = new Set<SavedMemory>();
    for (const { other: id, kind: proposed, reason } of rulings) {
      const other = ledger.byId(id, "memory.saved");
      if (proposed === "unrelated" || !own || !other || own === other) continue;
      if (!isLive(own, "memory.saved") || !isLive(other, "memory.saved")) continue;
      const [older, newer] = byRank(own, other) < 0 ? [own, other] : [other, own];
      if (retired.has(older) || retired.has(newer)) continue;
      const kind = allowedKind(proposed, older, newer, memories);
      if (!kind) continue;
      if (kind !== "contradiction") retired.add(older);
      drafts.push({
        type: "memory.linked",
        id: circumstances.newId(),
        origin: "engine",
        links: [{ kind, newer: newer.id, older: older.id }],
        from: [newer.id, older.id],
        body: { judge, reason },
      });
    }
    return { events: [...drafts, receipt(job, circumstances)], reply: () => undefined };
  };

function allowedKind(
  proposed: "duplicate" | "update" | "contradiction",
  older: SavedMemory,
  newer: SavedMemory,
  memories: Memories,
): Link["kind"] | undefined {
  const hasStanding = (member: SavedMemory) =>
    memories.family(member).absorbed(member).some(isUserMade);
  const isRetired = (member: SavedMemory) => memories.family(member).isRetired(member);
  const isProtected = hasStanding(older) && newer.origin === "import";

  if (proposed === "duplicate") {
    // A copy of what the user corrected is linked all the same, so that the correction reaches it.
    const isOpen = (member: SavedMemory) => !isRetired(member) || wasCorrected(memories, member);
    // A filter on the older one's labels must go on finding the fact.
    const keepsLabels = matches(newer.body, { metadata: older.body.metadata });
    return isOpen(older) && isOpen(newer) && keepsLabels && !isProtected ? "duplicate" : undefined;
  }
  if (isRetired(older) || isRetired(newer)) return undefined;
  const mayRetire =
    !isProtected && !(hasStanding(older) && hasStanding(newer)) && follows(newer, older);
  return proposed === "update" && mayRetire ? "update" : "contradiction";
}

export const wasCorrected = (memories: Memories, member: SavedMemory): boolean =>
  memories
    .family(member)
    .retirements(member)
    .some((edge) => replaces(edge) && isUserMade(edge.newer));

/** Whether the times say that one came after the other, and does not claim the other's period. */
function follows({ body: newer }: SavedMemory, { body: older }: SavedMemory): boolean {
  if (newer.rank === DAWN) return false;
  if (newer.validFrom && older.saidAt && endOf(newer.validFrom) <= startOf(older.saidAt))
    return false;
  if (newer.rank !== older.rank) return true;
  const [later, earlier] = [newer.sources?.[0], older.sources?.[0]];
  return later !== undefined && later.conversation === earlier?.conversation;
}
