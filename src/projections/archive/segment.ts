import crc32 from "crc-32";
import { type Event, isLive } from "../../domain/events.ts";
import type { Memory, SavedMemory } from "../../domain/memory.ts";
import { endOf, startOf } from "../../domain/time.ts";
import { DamagedSegment, pack, unpack } from "../segments/container.ts";
import { columnJoiner, ROW, type Segment, type SegmentFormat } from "../segments/segment.ts";
import { labelsOf, outlineOf, refsNamedBy } from "./outline.ts";
import { isArchived } from "./source.ts";

/** One stretch of the log, with a row for each memory, link and withdrawal. */
export interface ArchiveSegment extends Segment {
  /** Hashes of the id and the key, which find a row's family. A row with no key repeats its id. */
  readonly ids: Uint32Array;
  readonly keys: Uint32Array;
  /** 1 if it links or withdraws memories. */
  readonly namesOthers: Uint8Array;
  /** `TIMES` for each row: when it happened, and the start and end of when it is true if alone. */
  readonly times: Float64Array;
  readonly envelopes: readonly string[];
  readonly bodies: readonly string[];
  /** As JSON. Empty where the body is. */
  readonly labels: readonly string[];
}

export const TIMES = 3;

/** Small enough to be an unboxed integer. A collision only has two families worked out together. */
export const hashOfRef = (ref: string): number => crc32.str(ref) >>> 2;

/** Where a memory stands on the timeline. */
export const whenOf = (
  memory: Pick<Memory, "recordedAt"> &
    Pick<SavedMemory["body"], "occurredAt" | "validFrom" | "saidAt">,
): number => startOf(memory.occurredAt ?? memory.validFrom ?? memory.saidAt ?? memory.recordedAt);

function timesOf({ at, body }: SavedMemory): number[] {
  const { occurredAt, validFrom, validTo, saidAt } = body;
  const since = validFrom ?? occurredAt ?? saidAt;
  return [
    whenOf({ occurredAt, validFrom, saidAt, recordedAt: at }),
    since === undefined ? -Infinity : startOf(since),
    validTo === undefined ? Infinity : endOf(validTo),
  ];
}

export function buildArchiveSegment(events: readonly Event[]): ArchiveSegment {
  const rows = events.filter(({ type }) => isArchived(type));
  const memories = rows.map((event) => (isLive(event, "memory.saved") ? event : undefined));
  const outlines = rows.map(outlineOf);
  const times = new Float64Array(rows.length * TIMES);
  for (const [row, memory] of memories.entries())
    if (memory) times.set(timesOf(memory), row * TIMES);
  return {
    seqs: Uint32Array.from(rows, ({ seq }) => seq),
    kinds: Uint8Array.from(memories, (memory) => (memory ? ROW.memory : ROW.extra)),
    ids: Uint32Array.from(rows, ({ id }) => hashOfRef(id)),
    keys: Uint32Array.from(rows, ({ id, key }) => hashOfRef(key ?? id)),
    namesOthers: Uint8Array.from(rows, (event) => Number(refsNamedBy(event).length > 0)),
    times,
    envelopes: outlines.map(({ envelope }) => envelope),
    bodies: outlines.map(({ body }) => body),
    labels: memories.map((memory) => (memory ? JSON.stringify(labelsOf(memory.body)) : "")),
  };
}

/** An erased row keeps its envelope, as in the log: what it retired stays retired. */
function merge(segments: readonly ArchiveSegment[], without: ReadonlySet<number>): ArchiveSegment {
  const join = columnJoiner(segments, new Set());
  const joinLines = (pick: (segment: ArchiveSegment) => readonly string[]) =>
    ([] as string[]).concat(...segments.map(pick));
  const merged = {
    seqs: join(Uint32Array, (s) => s.seqs),
    kinds: join(Uint8Array, (s) => s.kinds),
    ids: join(Uint32Array, (s) => s.ids),
    keys: join(Uint32Array, (s) => s.keys),
    namesOthers: join(Uint8Array, (s) => s.namesOthers),
    times: join(Float64Array, (s) => s.times, TIMES),
    envelopes: joinLines((s) => s.envelopes),
    bodies: joinLines((s) => s.bodies),
    labels: joinLines((s) => s.labels),
  };
  for (const [row, seq] of without.size > 0 ? merged.seqs.entries() : []) {
    if (!without.has(seq)) continue;
    merged.kinds[row] = ROW.extra;
    merged.times.fill(0, row * TIMES, (row + 1) * TIMES);
    merged.bodies[row] = merged.labels[row] = "";
  }
  return merged;
}

const packLines = (lines: readonly string[]): Uint8Array =>
  new TextEncoder().encode(lines.join("\n"));

function unpackLines(bytes: Uint8Array, rows: number): string[] {
  const lines = rows === 0 ? [] : new TextDecoder().decode(bytes).split("\n");
  if (lines.length !== rows) throw new DamagedSegment("A segment lacks a row");
  return lines;
}

export const archiveFormat: SegmentFormat<ArchiveSegment> = {
  version: 1,
  merge,
  encode: (s) =>
    pack([
      s.seqs,
      s.kinds,
      s.ids,
      s.keys,
      s.namesOthers,
      s.times,
      ...[s.envelopes, s.bodies, s.labels].map(packLines),
    ]),
  decode(bytes) {
    const next = unpack(bytes);
    const seqs = next(Uint32Array);
    return {
      seqs,
      kinds: next(Uint8Array),
      ids: next(Uint32Array),
      keys: next(Uint32Array),
      namesOthers: next(Uint8Array),
      times: next(Float64Array),
      envelopes: unpackLines(next(Uint8Array), seqs.length),
      bodies: unpackLines(next(Uint8Array), seqs.length),
      labels: unpackLines(next(Uint8Array), seqs.length),
    };
  },
};
