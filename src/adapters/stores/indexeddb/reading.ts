import type { StoredEvent } from "../../../domain/codec.ts";
import type { LookUp, ReadRange } from "../../../domain/ports/store.ts";
import { chunksOf } from "../../../domain/values.ts";
import { findEvents, type Found, lengthOf, withBodies } from "./blocks.ts";
import type { Records } from "./records.ts";
import type { Stream } from "./streams.ts";
import type { Span, TagIndex } from "./tag-index.ts";

const EVENTS_AT_ONCE = 512;
const TAGS_AT_ONCE = 1024;

export async function readRange(
  records: Records,
  index: TagIndex,
  stream: Stream,
  range: ReadRange,
): Promise<StoredEvent[]> {
  const { tag, limit, maxLength = Infinity, newestFirst } = range;
  const after = Math.max(range.after ?? 0, 0);
  const through = Math.min(range.through ?? Infinity, stream.head.seq);
  if (after >= through) return [];
  const span = { after, through, newestFirst };
  const candidates =
    tag === undefined ? everyPosition(span) : (await index.searcher(records, stream))(tag, span);

  const found: Found[] = [];
  for (let length = 0; length < maxLength;) {
    const seqs = take(candidates, Math.min(limit - found.length, EVENTS_AT_ONCE));
    if (seqs.length === 0) break;
    for (const event of await findEvents(records, stream, seqs)) {
      if (length >= maxLength) break;
      if (tag !== undefined && !event.tags.includes(tag)) continue;
      length += lengthOf(event);
      found.push(event);
    }
  }
  return withBodies(records, stream, found);
}

export async function lookUp(
  records: Records,
  index: TagIndex,
  stream: Stream,
  { seqs = [], tags = [] }: LookUp,
): Promise<StoredEvent[]> {
  const candidates = new Set(seqs);
  if (tags.length > 0) {
    const search = await index.searcher(records, stream);
    for (const batch of chunksOf(tags, TAGS_AT_ONCE)) {
      for (const tag of batch) for (const seq of search(tag)) candidates.add(seq);
      if (batch.length === TAGS_AT_ONCE) await records.pause();
    }
  }
  const [wantedSeqs, wantedTags] = [new Set(seqs), new Set(tags)];
  const found = (await findEvents(records, stream, candidates)).filter(
    (event) => wantedSeqs.has(event.seq) || event.tags.some((tag) => wantedTags.has(tag)),
  );
  return withBodies(records, stream, found);
}

function* everyPosition({ after, through, newestFirst }: Span): Generator<number> {
  for (let nth = 0; nth < through - after; nth++)
    yield newestFirst ? through - nth : after + 1 + nth;
}

/** Leaves the rest for later. */
function take(seqs: Iterator<number>, count: number): number[] {
  const taken: number[] = [];
  while (taken.length < count) {
    const next = seqs.next();
    if (next.done) break;
    taken.push(next.value);
  }
  return taken;
}
