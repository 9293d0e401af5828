import { type Event, isLive } from "../../domain/events.ts";
import { Ledger } from "../../domain/ledger.ts";
import { Memories } from "../../domain/memory.ts";
import { Entry, standingOf } from "./entry.ts";
import { refsNamedBy } from "./outline.ts";
import type { Pace } from "../pace.ts";
import { type ArchiveSegment, hashOfRef } from "./segment.ts";

const COST = { entry: 3, outline: 8, standing: 40 };

/** Every row of a log up to some point, with the standing of each memory. It grows as the log does. */
export class Register {
  /** In order of `seq`. */
  readonly entries: Entry[] = [];
  /** The entries that have or name an id or a key, by its hash. */
  readonly #byRef = new Map<number, Entry | Entry[]>();
  /** Entries whose families have changed since their standings were worked out. */
  readonly #unsettled = new Set<Entry>();
  readonly #pace: Pace;

  constructor(pace: Pace) {
    this.#pace = pace;
  }

  /** Takes the segment's rows that are newer than all it holds. */
  async extend(segment: ArchiveSegment): Promise<void> {
    const { seqs, ids, keys, namesOthers } = segment;
    const last = this.entries.at(-1)?.seq ?? 0;
    await this.#pace.each(seqs.keys(), COST.entry, (row) => {
      if (seqs[row]! <= last) return;
      const entry = new Entry(segment, row);
      this.entries.push(entry);
      if (namesOthers[row]) {
        for (const ref of hashesOf(entry.toEvent())) this.#file(entry, ref);
        this.#unsettled.add(entry);
      } else {
        this.#file(entry, ids[row]!);
        if (keys[row] !== ids[row]) this.#file(entry, keys[row]!);
      }
    });
  }

  erase(seqs: readonly number[]): Promise<void> {
    return this.#pace.each(seqs, 1, (seq) => {
      const entry = this.entries[this.countThrough(seq) - 1];
      if (entry?.seq !== seq) return;
      if (entry.standing) this.#unsettled.add(entry);
      entry.body = "";
      entry.ownLabels = entry.standing = undefined;
    });
  }

  /** Works out again the families that have changed, and no others. */
  async settle(): Promise<void> {
    for (const changed of this.#unsettled) {
      const relatives = await this.#relativesOf(changed);
      const ledger = new Ledger({ whole: true, types: [] });
      const members = Array.from(
        relatives,
        ([entry, event]) => [entry, ledger.add(event)] as const,
      );
      const memories = new Memories(ledger, 0);
      // Viewing one of a long line of copies goes through them all.
      await this.#pace.each(members, COST.standing + members.length, ([entry, event]) => {
        this.#unsettled.delete(entry);
        if (entry.ownLabels && isLive(event, "memory.saved")) {
          entry.standing = standingOf(memories, event, entry.ownLabels);
        }
      });
    }
  }

  /** How many entries there are up to and including `seq`. */
  countThrough(seq: number): number {
    let [low, high] = [0, this.entries.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.entries[middle]!.seq <= seq) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #file(entry: Entry, ref: number): void {
    const others = this.#byRef.get(ref);
    if (Array.isArray(others)) others.push(entry);
    else this.#byRef.set(ref, others ? [others, entry] : entry);
    if (others) this.#unsettled.add(entry);
  }

  async #relativesOf(first: Entry): Promise<Map<Entry, Event>> {
    const relatives = new Map([[first, first.toEvent()]]);
    const seen = new Set<number>();
    await this.#pace.each(relatives.values(), COST.outline, (event) => {
      for (const ref of hashesOf(event)) {
        const filed = this.#byRef.get(ref);
        if (seen.has(ref) || !Array.isArray(filed)) continue;
        seen.add(ref);
        for (const entry of filed) if (!relatives.has(entry)) relatives.set(entry, entry.toEvent());
      }
    });
    return relatives;
  }
}

const hashesOf = (event: Event): Set<number> =>
  new Set([event.id, event.key ?? event.id, ...refsNamedBy(event)].map(hashOfRef));
