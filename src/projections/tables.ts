import { type Event, is, isErased, isLive } from "../domain/events.ts";
import { byRank, type Member } from "../domain/family.ts";
import type { Head } from "../domain/head.ts";
import { canonicalJson } from "../domain/keys.ts";
import { latestRevision, type Ledger } from "../domain/ledger.ts";
import { Memories, type SavedMemory } from "../domain/memory.ts";
import type { Store } from "../domain/ports/store.ts";
import type { LinkRow, MemoryRow, TableChanges, TableRows } from "../domain/ports/tables.ts";
import { endOf, isoOf, LAST_INSTANT } from "../domain/time.ts";
import { chunksOf, unique } from "../domain/values.ts";
import { Checkpoint, holds, joined, newestGap } from "./checkpoint.ts";
import type { Projection, ProjectionId, Stretch } from "./checkpoint.ts";
import { LogView, PAGE } from "./log-view.ts";

export const TABLES = "tables";

/**
 * Keeps the SQL tables. An event's rows are worked out from the log as it stands now, and not from
 * the event alone, so events can be applied in any order and any number of times.
 */
export class Tables implements Projection {
  readonly name = TABLES;
  readonly #id: ProjectionId;

  constructor(store: Store, stream: string) {
    this.#id = { store, stream, name: TABLES, version: 1 };
  }

  async step(): Promise<Head | undefined> {
    const checkpoint = await Checkpoint.read(this.#id);
    if (await this.#mend(checkpoint)) return undefined;
    const gap = newestGap(checkpoint);
    if (!gap) return checkpoint.head;

    const view = await LogView.open(this.#id.store.log, this.#id.stream);
    const events = await view.page({ ...gap, ...PAGE, newestFirst: true });
    const rows = await view.ask((ledger) => rowsOf(ledger, events));
    const done = { after: (events.at(-1)?.seq ?? gap.after + 1) - 1, through: gap.through };
    await checkpoint.advance(partsOf([...checkpoint.parts, done]), { rows });
    return undefined;
  }

  /** Resolves once no row tells anything of an erased event. */
  async scrub(): Promise<void> {
    while (await this.#mend(await Checkpoint.read(this.#id)));
  }

  /** The first stretch whose rows differ from a replay. Rows that are behind the log cannot be told. */
  async compare(breathe: () => Promise<void>): Promise<Stretch | "same" | "unchecked"> {
    const { store, stream } = this.#id;
    const checkpoint = await Checkpoint.read(this.#id);
    const { seq: end } = checkpoint.head;
    if (checkpoint.isForeign) return { after: 0, through: end };
    if (newestGap(checkpoint) || checkpoint.needsScrub || !store.blobs.rows) return "unchecked";

    for (let after = 0; after < end; await breathe()) {
      const view = await LogView.open(store.log, stream);
      const events = await view.page({ after, ...PAGE });
      const stretch = { after, through: events.at(-1)?.seq ?? end };
      const { clear: _, ...replayed } = await view.ask((ledger) => rowsOf(ledger, events));
      const stored = await store.blobs.rows(
        stream,
        after,
        stretch.through === end ? Number.MAX_SAFE_INTEGER : stretch.through,
      );
      if ((await store.log.head(stream))?.seq !== end) return "unchecked";
      if (spelled(stored, () => true) !== spelled(replayed, (seq) => holds(stretch, seq)))
        return stretch;
      after = stretch.through;
    }
    return "same";
  }

  async #mend(checkpoint: Checkpoint): Promise<boolean> {
    const { store, stream } = this.#id;
    if (checkpoint.isForeign) await store.blobs.drop(stream, TABLES, { rows: true });
    else if (checkpoint.needsScrub) await this.#reapplyErased(checkpoint);
    else return false;
    return true;
  }

  async #reapplyErased(from: Checkpoint): Promise<void> {
    let checkpoint = from;
    for (const seqs of chunksOf(await from.erasedSince(), PAGE.limit)) {
      const view = await LogView.open(this.#id.store.log, this.#id.stream, { forErasure: true });
      const events = await view.at(seqs);
      const rows = await view.ask((ledger) => rowsOf(ledger, events));
      const isWritten = await checkpoint.advance(checkpoint.parts, { rows, isScrubbed: false });
      checkpoint = await Checkpoint.read(this.#id);
      if (!isWritten || checkpoint.head.erasure !== from.head.erasure) return;
    }
    await checkpoint.advance(checkpoint.parts);
  }
}

const spelled = (tables: TableRows, isWanted: (seq: number) => boolean): string =>
  Object.entries(tables)
    .flatMap(([table, rows]: [string, readonly { seq: number }[]]) =>
      unique(rows.filter(({ seq }) => isWanted(seq)).map((row) => table + canonicalJson(row))),
    )
    .toSorted()
    .join();

const partsOf = (stretches: readonly Stretch[]) =>
  joined(stretches).map((stretch) => ({ ...stretch, bytes: 0, messages: 0, memories: 0 }));

function rowsOf(ledger: Ledger, events: readonly Event[]): TableChanges {
  const memories = new Memories(ledger, 0);
  const touched = events.flatMap(({ type, id, links = [], targets = [] }) => [
    ...(type === "memory.saved" ? [id] : []),
    ...(type === "memory.withdrawn" ? targets : []),
    ...links.map(({ older }) => older),
  ]);
  const members = unique(
    touched.flatMap((id) => {
      const member = ledger.byId(id, "memory.saved");
      return member ? memories.family(member).members : [];
    }),
  );
  const saved = members.filter((member) => isLive(member, "memory.saved"));
  const revisions = events.flatMap((event) =>
    event.key && !is(event, "memory.saved") ? [ledger.withKey(event.key)] : [],
  );
  const latest = unique(revisions.flatMap((all) => latestRevision(all) ?? []));

  return {
    clear: unique([...members, ...revisions.flat()].map(({ seq }) => seq)),
    memories: saved.map((member) => memoryRow(memories, member)),
    links: saved.flatMap((member) => linkRows(memories, member)),
    conversations: latest
      .filter((event) => isLive(event, "conversation.described"))
      .map(({ seq }) => ({ seq })),
    messages: latest
      .filter((event) => isLive(event, "message.observed"))
      .map(({ seq, role }) => ({ seq, role })),
    receipts: events.map((event) => {
      const { seq, id: eventId, type, origin, at } = event;
      return { seq, eventId, type, origin, at, erased: isErased(event) };
    }),
  };
}

function memoryRow(memories: Memories, member: SavedMemory): MemoryRow {
  const { id, recordedAt, retiredAs, validFrom, validTo } = memories.view(member);
  const [retirement] = memories.family(member).retirements(member);
  return {
    seq: member.seq,
    recordedAt,
    eventId: member.id,
    usesHostId: id !== member.id,
    retiredAs,
    supersededBySeq: retirement?.newer.seq,
    validFrom,
    validTo,
    endsAt: member.body.validTo && isoOf(Math.min(endOf(member.body.validTo), LAST_INSTANT)),
  };
}

function linkRows(memories: Memories, member: Member): LinkRow[] {
  const family = memories.family(member);
  const retired = family.retiredBy(member).filter(({ older }) => older.body);
  const rivals = family.rivals(member).filter((rival) => byRank(rival, member) < 0);
  return [
    ...retired.map(({ kind, older }) => ({ seq: member.seq, olderSeq: older.seq, kind })),
    ...rivals.map((rival) => ({ seq: member.seq, olderSeq: rival.seq, kind: "contradiction" })),
  ];
}
