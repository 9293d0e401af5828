import { type Graft, stagingStream } from "../../../domain/ports/store.ts";
import { recordErasure } from "./appending.ts";
import { blobsKey, checkpointsKey } from "./blobs.ts";
import { before, beyond, type Records, under } from "./records.ts";
import { erasuresKey, findStream, isStream, newStream, type Part, partsKey } from "./streams.ts";
import { saveStream, streamKey } from "./streams.ts";

/** The stream adopts the staged records where they lie, so the cost does not grow with them. */
export async function graft(
  records: Records,
  { stream: name, staging, after, replaces, head, erase }: Graft,
): Promise<boolean> {
  // A replacement may be the cure for a head that cannot be read.
  const held = after === undefined ? undefined : await findStream(records, name);
  if (after !== undefined && (held?.head.seq ?? 0) !== after) return false;
  const isStagedHere = staging.startsWith(stagingStream(name, ""));
  const staged = isStagedHere ? await findStream(records, staging) : undefined;
  const offset = head.seq - (staged?.head.seq ?? 0);
  if (offset !== (replaces ? 0 : after)) return false;

  if (staged) unlist(records, staging);
  if (replaces) await empty(records, name, staged?.parts[0]);
  const kept = replaces ? undefined : held;
  const shifted = <T extends Part>(piece: T): T => ({ ...piece, offset: piece.offset + offset });
  const parts = [...(kept?.parts ?? []), ...(staged?.parts ?? []).map(shifted)];
  const runs = [...(kept?.runs ?? []), ...(staged?.runs ?? []).map(shifted)];
  const stream = parts.length > 0 ? { name, head, parts, runs } : newStream(name, head);
  await recordErasure(records, stream, erase);
  saveStream(records, stream);
  return true;
}

/** The staging streams of one stream, or of all. */
export async function stagedFor(records: Records, stream?: string): Promise<string[]> {
  const start = stream === undefined ? "~" : stagingStream(stream, "");
  const keys = await records.keys(IDBKeyRange.bound(streamKey(start), streamKey(`${start}\uffff`)));
  return keys.map(([, name]) => String(name));
}

export async function discard(records: Records, stream?: string): Promise<void> {
  for (const name of await stagedFor(records, stream)) {
    const staged = await records.get<unknown>(streamKey(name));
    const parts = isStream(staged) ? staged.parts : [];
    for (const { id } of parts) records.delete(under([...partsKey(name), id]));
    unlist(records, name);
  }
}

function unlist(records: Records, name: string): void {
  records.delete(streamKey(name));
  for (const keyOf of [erasuresKey, checkpointsKey, blobsKey]) records.delete(under(keyOf(name)));
}

/** Goes by keys and not by the stream's record, so that no text outlives a damaged one. */
async function empty(records: Records, name: string, spared: Part | undefined): Promise<void> {
  await discard(records, name);
  unlist(records, name);
  const parts = partsKey(name);
  const ranges = spared ? [before(parts, spared.id), beyond(parts, spared.id)] : [under(parts)];
  for (const range of ranges) records.delete(range);
}
