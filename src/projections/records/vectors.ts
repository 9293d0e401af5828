/** In a store without AgentPM's table of vectors, each record's is a blob of the records projection. */
import type { StoredVector } from "../../domain/ports/record-tables.ts";
import type { Store } from "../../domain/ports/store.ts";
import { recordAlias } from "../../domain/records/record.ts";
import { chunksOf } from "../../domain/values.ts";
import type { Checkpoint } from "../checkpoint.ts";
import { type LogView, PAGE } from "../log-view.ts";
import { DamagedSegment, pack, unpack } from "../segments/container.ts";
import { RECORDS } from "./lazy.ts";

export interface VectorPlace {
  readonly stream: string;
  readonly space: string;
  /** Names the provider and the model. */
  readonly embedding: string;
}

const nameOf = (alias: string): string => `vector:${alias}`;

/** Those of another model, and any that is damaged, are left out and so made again. */
export async function vectorsIn(
  { blobs }: Store,
  { stream, space, embedding }: VectorPlace,
  ids: readonly string[],
): Promise<StoredVector[]> {
  const vectorOf = async (id: string): Promise<StoredVector[]> => {
    const bytes = await blobs.get(stream, RECORDS, nameOf(recordAlias(space, id)));
    try {
      const next = bytes && unpack(bytes);
      if (!next) return [];
      const [by, contentHash = ""] = new TextDecoder().decode(next(Uint8Array)).split("\n");
      return by === embedding ? [{ id, contentHash, values: next(Float32Array) }] : [];
    } catch (error) {
      if (error instanceof DamagedSegment) return [];
      throw error;
    }
  };
  const found: StoredVector[] = [];
  for (const some of chunksOf(ids, PAGE.limit))
    found.push(...(await Promise.all(some.map(vectorOf))).flat());
  return found;
}

/** Writes nothing if the stream has been projected further, or erased from, since `checkpoint` was read. */
export async function putVector(
  { blobs }: Store,
  { stream, space, embedding }: VectorPlace,
  { id, contentHash, values }: StoredVector,
  { text, head }: Checkpoint,
): Promise<boolean> {
  if (text === undefined) return false;
  const bytes = pack([new TextEncoder().encode(`${embedding}\n${contentHash}`), values]);
  const put = new Map([[nameOf(recordAlias(space, id)), bytes]]);
  const unmoved = { expected: text, checkpoint: text, erasure: head.erasure };
  return blobs.commit({ stream, projection: RECORDS, ...unmoved, put });
}

/** The blobs of the records that were changed, archived or erased since the checkpoint. */
export async function outdatedVectors(checkpoint: Checkpoint, view: LogView, after: number) {
  const aliases: (string | undefined)[] = [];
  for await (const events of view.scan({ after }))
    for (const { type, revision, alias } of events)
      if (type === "record.written" && revision) aliases.push(alias);
  for (const seqs of chunksOf(
    checkpoint.needsScrub ? await checkpoint.erasedSince() : [],
    PAGE.limit,
  ))
    for (const { alias } of await view.at(seqs)) aliases.push(alias);
  return [...new Set(aliases)].flatMap((alias) => (alias ? [nameOf(alias)] : []));
}
