/** The user's own acts on memories. Each writes a new version, ranked above all that is held. */
import { AnnalsError } from "../errors.ts";
import { isLive, type Link } from "../events.ts";
import type { Member } from "../family.ts";
import { Memories, type Memory, type SavedMemory } from "../memory.ts";
import { quoted } from "../text.ts";
import { endOf, startOf } from "../time.ts";
import { defined } from "../values.ts";
import { type Circumstances, type Decider, type Decision, nothingToWrite } from "./decision.ts";
import { draftMemory, earlierAttempt, idTaken, rankOfNow } from "./remember.ts";
import { type Statement, viewOf } from "./remember.ts";

type Dates = "occurredAt" | "validFrom" | "validTo";

export type Correction = Omit<Statement, Dates> & {
  readonly as?: "correction" | "update" | undefined;
} & { readonly [K in Dates]?: string | null | undefined };

export const correct =
  (id: string, { as: kind = "correction", ...given }: Correction): Decider<Memory> =>
  (ledger, circumstances) => {
    const memories = new Memories(ledger, circumstances.now);
    const target = standingCopy(memories, id);
    const done = earlierCorrection(memories, target, kind, given);
    if (done) return nothingToWrite(memories.view(done));
    assertNotRetired(memories, target, id);

    const old = memories.view(target);
    const { occurredAt, validFrom, validTo } = old;
    const kept = {
      kind: old.kind,
      author: old.author,
      metadata: target.body.metadata,
      entities: old.entities.filter((name) =>
        given.text.toLowerCase().includes(name.toLowerCase()),
      ),
      // A correction describes the same stretch of time; an update begins a new one.
      ...(kind === "correction" && { occurredAt, validFrom, validTo }),
    };
    if (kind === "update") assertBeginsLater(given.validFrom, validFrom);
    const stated = Object.entries(given).filter(([, value]) => value !== undefined);
    const statement = defined({ ...kept, ...Object.fromEntries(stated), text: given.text });
    return newVersion(statement, [[kind, target]], circumstances);
  };

/** What the same call wrote before. With an id it is known for good; without, while it stands. */
function earlierCorrection(
  memories: Memories,
  target: SavedMemory,
  kind: Link["kind"],
  { id, text }: Correction,
): SavedMemory | undefined {
  const family = memories.family(target);
  const successorsOf = (member: Member) =>
    family
      .retirements(member)
      .flatMap((edge) => (edge.kind === kind ? [edge.newer] : []))
      .filter((newer) => isLive(newer, "memory.saved"));
  const repeat = earlierAttempt(memories, { id, text });
  if (repeat) {
    if (family.absorbed(target).flatMap(successorsOf).includes(repeat)) return repeat;
    throw idTaken(memories.idOf(repeat));
  }
  if (id !== undefined) return undefined;
  return successorsOf(target).find(
    (newer) => newer.body.text === text && !family.isRetired(family.representative(newer)),
  );
}

/** Otherwise the old memory would stop being true before it started. */
function assertBeginsLater(newStart: string | null | undefined, oldStart: string | undefined) {
  if (!newStart || !oldStart || endOf(newStart) > startOf(oldStart)) return;
  throw new AnnalsError(
    "invalid_input",
    `An update from ${newStart} cannot follow a memory that holds from ${oldStart}. ` +
      'If that memory was wrong, replace it with as: "correction".',
  );
}

/** Makes a retired memory current again. */
export const reinstate =
  (id: string): Decider<Memory> =>
  (ledger, circumstances) => {
    const memories = new Memories(ledger, circumstances.now);
    const target = standingCopy(memories, id);
    if (!memories.family(target).isRetired(target)) return nothingToWrite(memories.view(target));
    return newVersion(restated(target), [["duplicate", target]], circumstances);
  };

/** Settles a contradiction in favour of one side. */
export const resolve =
  (keepId: string, overId: string): Decider<Memory> =>
  (ledger, circumstances) => {
    const memories = new Memories(ledger, circumstances.now);
    const [keep, over] = [standingCopy(memories, keepId), standingCopy(memories, overId)];
    if (keep === over) {
      throw new AnnalsError("invalid_input", "Both ids name the same memory. Give the two sides.");
    }
    assertNotRetired(memories, keep, keepId);
    const family = memories.family(keep);
    const isSettled = family.retirements(over).some((e) => family.representative(e.newer) === keep);
    if (isSettled) return nothingToWrite(memories.view(keep));
    assertNotRetired(memories, over, overId);
    const links = [["duplicate", keep] as const, ["correction", over] as const];
    return newVersion(restated(keep), links, circumstances);
  };

function newVersion(
  statement: Statement,
  retires: readonly (readonly [Link["kind"], Member])[],
  circumstances: Circumstances,
): Decision<Memory> {
  const draft = draftMemory(statement, rankOfNow(circumstances), circumstances);
  const links = retires.map(([kind, older]) => ({ kind, newer: draft.id, older: older.id }));
  return { events: [{ ...draft, origin: "user", links }], reply: viewOf(draft, circumstances) };
}

function restated({ body }: SavedMemory): Statement {
  const { text, kind, author, saidAt, occurredAt, validFrom, validTo, entities, metadata } = body;
  return { text, kind, author, saidAt, occurredAt, validFrom, validTo, entities, metadata };
}

export const unknownMemory = (id: string): AnnalsError =>
  new AnnalsError("not_found", `No memory in this scope has the id ${quoted(id)}.`, {
    details: { id },
  });

/** Hosts keep ids, so that of a memory retired as a duplicate leads to the copy that took over. */
function standingCopy(memories: Memories, id: string): SavedMemory {
  const named = memories.find(id);
  if (!named) throw unknownMemory(id);
  const copy = named.body ? memories.family(named).representative(named) : named;
  if (isLive(copy, "memory.saved")) return copy;
  throw new AnnalsError("forgotten", `The memory with id ${quoted(id)} was forgotten.`);
}

function assertNotRetired(memories: Memories, member: SavedMemory, id: string): void {
  const family = memories.family(member);
  if (!family.isRetired(member)) return;
  const { retiredAs, supersededBy: successor } = memories.view(member);
  const latest = memories.idOf(family.latest(member));
  const cause =
    retiredAs === "withdrawn"
      ? "withdrawn when its source was edited"
      : "replaced by a memory that has been forgotten";
  const message =
    successor === undefined
      ? `Memory ${id} was ${cause}. Reinstate it, or remember the fact anew.`
      : `Memory ${id} was already ${retiredAs === "update" ? "updated" : "corrected"} by ${successor}. ` +
        (latest === successor ? "Use that one." : `Use the latest version, ${latest}.`);
  throw new AnnalsError("already_retired", message, {
    details: defined({ id, successor, latest }),
  });
}
