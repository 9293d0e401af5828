/** Events are kept several to a record, because IndexedDB charges by the request. */
import type { StoredEvent } from "../../../domain/codec.ts";
import type { TaggedEvent } from "../../../domain/ports/store.ts";
import { addTo, chunksOf } from "../../../domain/values.ts";
import type { Key, Records } from "./records.ts";
import { partsKey, type Stream } from "./streams.ts";

const EVENTS_PER_BLOCK = 16;
/** A longer body has a record of its own, so that no one reads or rewrites it in passing. */
const MAX_INLINE_LENGTH = 2048;
/** Each of these is a task's worth of work. */
const BLOCKS_AT_ONCE = 32;
const LENGTH_AT_ONCE = 2 ** 19;

interface Entry {
  readonly hash: string;
  readonly envelope: string;
  /** A number is the length of a body that is kept apart. */
  readonly body: string | number | null;
  readonly tags: readonly string[];
}

type Block = (Entry | undefined)[];

export interface Found extends Entry {
  readonly seq: number;
}

export const lengthOf = ({ body }: Entry): number =>
  typeof body === "number" ? body : (body?.length ?? 0);

function placeOf({ name, parts }: Stream, seq: number) {
  const { id, offset } = parts.findLast((part) => part.offset < seq) ?? parts[0]!;
  const index = seq - offset - 1;
  const slot = index % EVENTS_PER_BLOCK;
  const part = [...partsKey(name), id];
  return { slot, block: [...part, "events", index - slot + 1], body: [...part, "body", index + 1] };
}

/** The blocks that hold these positions, a few at a time, in the order of their first mention. */
async function* blocksAt(records: Records, stream: Stream, seqs: Iterable<number>) {
  const byStart = new Map<number, number[]>();
  for (const seq of seqs) {
    const offset = stream.parts.findLast((part) => part.offset < seq)?.offset;
    if (offset === undefined || seq > stream.head.seq) continue;
    addTo(byStart, seq - ((seq - offset - 1) % EVENTS_PER_BLOCK), seq);
  }
  for (const batch of chunksOf([...byStart], BLOCKS_AT_ONCE)) {
    const keys: Key[] = batch.map(([start]) => placeOf(stream, start).block);
    const blocks = await records.getMany<Block>(keys);
    for (const [index, [start, wanted]] of batch.entries()) {
      const block = blocks[index];
      yield { key: keys[index]!, start, wanted, block: Array.isArray(block) ? block : [] };
    }
  }
}

/** An event that is missing is left out, for the audit to name. */
export async function findEvents(
  records: Records,
  stream: Stream,
  seqs: Iterable<number>,
): Promise<Found[]> {
  const found: Found[] = [];
  for await (const { start, wanted, block } of blocksAt(records, stream, seqs)) {
    for (const seq of wanted) {
      const entry = block[seq - start];
      if (entry) found.push({ ...entry, seq });
    }
  }
  return found;
}

/** A body that is missing reads as erased, and the audit finds that nothing erased it. */
export async function withBodies(
  records: Records,
  stream: Stream,
  found: readonly Found[],
): Promise<StoredEvent[]> {
  const apart = new Map<number, string | undefined>();
  const seqs = found.filter(({ body }) => typeof body === "number").map(({ seq }) => seq);
  for (const batch of chunksOf(seqs, BLOCKS_AT_ONCE)) {
    const bodies = await records.getMany<string>(batch.map((seq) => placeOf(stream, seq).body));
    for (const [index, seq] of batch.entries()) apart.set(seq, bodies[index]);
  }
  return found.map(({ seq, hash, envelope, body }) => ({
    seq,
    hash,
    envelope,
    body: typeof body === "number" ? (apart.get(seq) ?? null) : body,
  }));
}

/** `stream` already has the head that follows these events. */
export async function writeEvents(
  records: Records,
  stream: Stream,
  events: readonly TaggedEvent[],
): Promise<void> {
  if (!events[0]) return;
  const first = placeOf(stream, events[0].seq);
  let block = first.slot > 0 ? ((await records.get<Block>(first.block)) ?? []) : [];
  let length = 0;
  for (const [index, { seq, hash, envelope, body, tags }] of events.entries()) {
    const place = placeOf(stream, seq);
    const isApart = body !== null && body.length > MAX_INLINE_LENGTH;
    if (isApart) records.put(place.body, body);
    block[place.slot] = { hash, envelope, body: isApart ? body.length : body, tags };
    if (place.slot === EVENTS_PER_BLOCK - 1 || index === events.length - 1) {
      records.put(place.block, block);
      block = [];
    }
    length += envelope.length + (body?.length ?? 0);
    if (length > LENGTH_AT_ONCE) {
      await records.pause();
      length = 0;
    }
  }
}

export async function eraseBodies(
  records: Records,
  stream: Stream,
  seqs: readonly number[],
): Promise<void> {
  for await (const { key, start, wanted, block } of blocksAt(records, stream, seqs)) {
    for (const seq of wanted) {
      const entry = block[seq - start];
      if (typeof entry?.body !== "string") records.delete(placeOf(stream, seq).body);
      if (entry) block[seq - start] = { ...entry, body: null };
    }
    records.put(key, block);
  }
}
