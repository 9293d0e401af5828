/**
 * Finds events by tag. An IndexedDB index costs a write for each tag and a request for each look-up,
 * so this one is a few sorted arrays, each one record. An entry is a tag's checksum above a position.
 */
import CRC32 from "crc-32";
import type { TaggedEvent } from "../../../domain/ports/store.ts";
import { countBelow } from "../../../domain/values.ts";
import { Damage } from "./faults.ts";
import { freshId, type Key, type Records } from "./records.ts";
import { partsKey, type Run, type Stream } from "./streams.ts";

/** Runs are not merged beyond 512 KiB, which keeps an append's work bounded. */
const MAX_RUN_SIZE = 2 ** 16;
const ENTRIES_WORTH_A_PAUSE = 1024;
const MAX_CACHED_ENTRIES = 2 ** 22;

interface LoadedRun {
  readonly entries: BigUint64Array;
  readonly offset: number;
}

export interface Span {
  readonly after: number;
  readonly through: number;
  readonly newestFirst?: boolean | undefined;
}

/** The positions that may carry a tag. Tags can share a checksum, so the events have the last word. */
export type Search = (tag: string, span?: Span) => Generator<number>;

const firstEntryOf = (tag: string): bigint => BigInt(CRC32.str(tag) >>> 0) << 32n;

const runKey = (stream: Stream, { part, id }: Run): Key => [
  ...partsKey(stream.name),
  part,
  "tags",
  id,
];

export class TagIndex {
  /** A run never changes and its id is never reused, so no other tab can make this stale. */
  readonly #cache = new Map<string, BigUint64Array>();
  #cachedEntries = 0;

  async searcher(records: Records, stream: Stream): Promise<Search> {
    const runs = await this.#load(records, stream, stream.runs);
    return (tag, span = { after: 0, through: stream.head.seq }) => positionsOf(runs, tag, span);
  }

  /** Indexes new events, merged with the latest runs of like size. Resolves to the stream's runs. */
  async add(
    records: Records,
    stream: Stream,
    events: readonly TaggedEvent[],
  ): Promise<readonly Run[]> {
    const added = events.flatMap(({ seq, tags }) =>
      tags.map((tag) => firstEntryOf(tag) + BigInt(seq)),
    );
    if (added.length === 0) return stream.runs;
    if (added.length > ENTRIES_WORTH_A_PAUSE) await records.pause();

    const kept = [...stream.runs];
    let size = added.length;
    for (let last = kept.at(-1); last; last = kept.at(-1)) {
      if (last.size > 2 * size || last.size + size > MAX_RUN_SIZE) break;
      size += last.size;
      kept.pop();
    }
    const merged = stream.runs.slice(kept.length);

    const all = new BigUint64Array(size);
    all.set(added);
    let filled = added.length;
    for (const { entries, offset } of await this.#load(records, stream, merged)) {
      all.set(offset === 0 ? entries : entries.map((entry) => entry + BigInt(offset)), filled);
      filled += entries.length;
    }
    all.sort();

    for (const old of merged) {
      records.delete(runKey(stream, old));
      this.#evict(old.id);
    }
    const run = { id: freshId(), part: stream.parts.at(-1)!.id, offset: 0, size };
    records.put(runKey(stream, run), all);
    this.#keep(run.id, all);
    return [...kept, run];
  }

  #load(records: Records, stream: Stream, runs: readonly Run[]): Promise<LoadedRun[]> {
    return Promise.all(
      runs.map(async (run) => {
        const entries = this.#cache.get(run.id) ?? (await records.get(runKey(stream, run)));
        if (!(entries instanceof BigUint64Array) || entries.length !== run.size) {
          throw new Damage("part of its tag index is missing");
        }
        this.#keep(run.id, entries);
        return { entries, offset: run.offset };
      }),
    );
  }

  /** The least recently used go first. */
  #keep(id: string, entries: BigUint64Array): void {
    this.#evict(id);
    this.#cache.set(id, entries);
    this.#cachedEntries += entries.length;
    for (const oldest of this.#cache.keys()) {
      if (this.#cachedEntries <= MAX_CACHED_ENTRIES) break;
      this.#evict(oldest);
    }
  }

  #evict(id: string): void {
    this.#cachedEntries -= this.#cache.get(id)?.length ?? 0;
    this.#cache.delete(id);
  }
}

function* positionsOf(runs: readonly LoadedRun[], tag: string, span: Span): Generator<number> {
  const first = firstEntryOf(tag);
  let previous = 0;
  for (const { entries, offset } of span.newestFirst ? runs.toReversed() : runs) {
    const countThrough = (seq: number) =>
      countBelow(entries, first + BigInt(Math.max(seq - offset, 0) + 1));
    const start = countThrough(span.after);
    // Most runs lack the tag, and need no second search.
    if (start === entries.length || entries[start]! - first >= 2n ** 32n) continue;
    const end = countThrough(span.through);
    for (let nth = 0; nth < end - start; nth++) {
      const seq = Number(entries[span.newestFirst ? end - 1 - nth : start + nth]! - first) + offset;
      if (seq !== previous) yield seq;
      previous = seq;
    }
  }
}
