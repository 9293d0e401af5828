import type { Append } from "../../../domain/ports/store.ts";
import { eraseBodies, writeEvents } from "./blocks.ts";
import type { Records } from "./records.ts";
import { erasuresKey, findStream, newStream, saveStream, type Stream } from "./streams.ts";
import type { TagIndex } from "./tag-index.ts";

export async function append(
  records: Records,
  index: TagIndex,
  appends: readonly Append[],
): Promise<boolean> {
  const held = await Promise.all(appends.map(({ stream }) => findStream(records, stream)));
  if (appends.some(({ after }, i) => (held[i]?.head.seq ?? 0) !== after)) return false;

  for (const [i, { stream: name, head, events, erase }] of appends.entries()) {
    const stream = { ...(held[i] ?? newStream(name, head)), head, settledBy: undefined };
    await writeEvents(records, stream, events);
    await recordErasure(records, stream, erase);
    saveStream(records, { ...stream, runs: await index.add(records, stream, events) });
  }
  return true;
}

export async function recordErasure(
  records: Records,
  stream: Stream,
  seqs: readonly number[],
): Promise<void> {
  if (seqs[0] === undefined) return;
  await eraseBodies(records, stream, seqs);
  records.put([...erasuresKey(stream.name), stream.head.seq, seqs[0]], seqs);
}
