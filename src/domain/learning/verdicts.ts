/** The judge picks the kind of a link. Its direction, and whether it may retire, are settled here. */
import { type Decider, type Draft, nothingToWrite } from "../commands/decision.ts";
import { isLive, type Link } from "../events.ts";
import { byRank, isUserMade, replaces } from "../family.ts";
import { matches } from "../filter.ts";
import { Memories, type SavedMemory } from "../memory.ts";
import type { Claim, Verdict } from "../ports/learning.ts";
import { DAWN, endOf, startOf } from "../time.ts";
import type { Ledger } from "../ledger.ts";
import { defined, unique } from "../values.ts";
import { isAnyErased, isUnfinished, jobFor, receipt } from "./jobs.ts";

interface Ruling extends Pick<Verdict, "reason"> {
  readonly kind: Exclude<Verdict["kind"], "unrelated">;
  /** The id of the memory that the new one was compared with. */
  readonly other: string;
}

export function claimOf({ origin, from, body }: SavedMemory): Claim {
  const { text, kind, saidAt, occurredAt, validFrom, validTo } = body;
  const isImported = origin === "import" && from === undefined;
  return defined({ text, kind, saidAt, occurredAt, validFrom, validTo, isImported });
}

export interface Judgement {
  readonly judge: string;
  /** The ids of the memories that the judge was shown. Any reason may quote them. */
  readonly candidates: readonly string[];
  readonly rulings: readonly Ruling[];
}

/**
 * Records a judge's rulings, except those about memories that were retired in the meantime. If a
 * candidate was erased, the job stays pending.
 */
export const recordVerdicts =
  (memory: SavedMemory, { judge, candidates, rulings }: Judgement): Decider<void> =>
  (ledger, circumstances) => {
    const job = jobFor(memory);
    const own = savedWithId(ledger, memory.id);
    if (!job || !own || !isUnfinished(ledger, memory)) return nothingToWrite(undefined);
    if (rulings.length > 0 && isAnyErased(ledger, candidates)) return nothingToWrite(undefined);
    const memories = new Memories(ledger, circumstances.now);

    const drafts: Draft[] = [];
    const retired = new Set<SavedMemory>();
    for (const { other: id, kind: proposed, reason } of rulings) {
      const other = savedWithId(ledger, id);
      if (!other || other === own) continue;
      const [older, newer] = byRank(own, other) < 0 ? [own, other] : [other, own];
      if (retired.has(older) || retired.has(newer)) continue;
      const kind = allowedKind(proposed, older, newer, memories);
      if (!kind) continue;
      if (kind !== "contradiction") retired.add(older);
      const successor = kind === "update" ? nextVersion(older, newer, memories) : newer;
      drafts.push({
        type: "memory.linked",
        id: circumstances.newId(),
        origin: "engine",
        links: [{ kind, newer: successor.id, older: older.id }],
        from: unique([successor.id, newer.id, older.id]),
        body: { judge, reason },
      });
    }
    return { events: [...drafts, receipt(job, circumstances)], reply: () => undefined };
  };

function savedWithId(ledger: Ledger, id: string): SavedMemory | undefined {
  const member = ledger.byId(id, "memory.saved");
  return member && isLive(member, "memory.saved") ? member : undefined;
}

/**
 * An import is read newest first, so an old fact is judged against the current one. It ended when
 * the first version after it began, which is found by going back along the updates.
 */
function nextVersion(older: SavedMemory, newer: SavedMemory, memories: Memories): SavedMemory {
  const family = memories.family(newer);
  const [previous, ...others] = family
    .absorbed(newer)
    .flatMap((copy) => family.retiredBy(copy))
    .flatMap((edge) => (edge.kind === "update" ? [edge.older] : []));
  const isBetween =
    previous !== undefined &&
    others.length === 0 &&
    isLive(previous, "memory.saved") &&
    byRank(older, previous) < 0 &&
    follows(previous, older) &&
    !memories.family(older).absorbed(older).some(isUserMade);
  return isBetween ? nextVersion(older, previous, memories) : newer;
}

function allowedKind(
  proposed: Ruling["kind"],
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
    const isOpen = (member: SavedMemory, copy: SavedMemory) =>
      !isRetired(member) || correctionReaches(memories, member, copy);
    // A filter on the older one's labels must go on finding the fact.
    const keepsLabels = matches(newer.body, { metadata: older.body.metadata });
    const mayLink = isOpen(older, newer) && isOpen(newer, older) && keepsLabels && !isProtected;
    return mayLink ? "duplicate" : undefined;
  }
  if (isRetired(older) || isRetired(newer)) return undefined;
  const mayRetire =
    !isProtected && !(hasStanding(older) && hasStanding(newer)) && follows(newer, older);
  return proposed === "update" && mayRetire ? "update" : "contradiction";
}

/** What was wrong stays wrong. What merely changed can change back, so a later copy is free of it. */
export const correctionReaches = (
  memories: Memories,
  corrected: SavedMemory,
  copy: SavedMemory,
): boolean =>
  memories
    .family(corrected)
    .retirements(corrected)
    .filter((edge) => replaces(edge) && isUserMade(edge.newer))
    .some(({ kind, newer }) => kind === "correction" || byRank(copy, newer) < 0);

/** Whether the times say that one came after the other, and neither claims the other's period. */
function follows(newer: SavedMemory, older: SavedMemory): boolean {
  const [later, earlier] = [newer.body, older.body];
  if (later.rank === DAWN) return false;
  if (later.validFrom && earlier.saidAt && endOf(later.validFrom) <= startOf(earlier.saidAt))
    return false;
  // "Since 2019" ranks a statement low, but it speaks for every day up to when it was said.
  if (earlier.validFrom && wasSaidAfter(older, newer)) return false;
  if (later.rank !== earlier.rank) return true;
  const conversation = later.sources?.[0]?.conversation;
  return conversation !== undefined && conversation === earlier.sources?.[0]?.conversation;
}

function wasSaidAfter(one: SavedMemory, other: SavedMemory): boolean {
  const timeOf = ({ at, body }: SavedMemory) => startOf(body.saidAt ?? at);
  return (timeOf(one) - timeOf(other) || (one.body.turn ?? 0) - (other.body.turn ?? 0)) > 0;
}
