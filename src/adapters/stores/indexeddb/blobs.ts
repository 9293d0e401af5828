import type { BlobStore, ProjectionCommit } from "../../../domain/ports/store.ts";
import { unique } from "../../../domain/values.ts";
import type { Database } from "./database.ts";
import { type Key, type Records, under } from "./records.ts";
import type { Reserve } from "./reserve.ts";
import { findStream, isStream, saveStream, streamKey } from "./streams.ts";

const BATCH_BYTES = 512 * 1024;

export const checkpointsKey = (stream: string): Key => ["checkpoint", stream];
export const blobsKey = (stream: string): Key => ["blob", stream];

export function indexedDbBlobs(database: Database, reserve: Reserve): BlobStore {
  return {
    batchBytes: BATCH_BYTES,

    checkpoint: (stream, projection) =>
      database.read((records) => records.get<string>([...checkpointsKey(stream), projection])),

    // Blobs too, so that one whose checkpoint is lost is still found and scrubbed.
    projections: (stream) =>
      database.read(async (records) => {
        const keys = await Promise.all(
          [checkpointsKey, blobsKey].map((keyOf) => records.keys(under(keyOf(stream)))),
        );
        return unique(keys.flat().map(([, , projection]) => String(projection)));
      }),

    get: (stream, projection, name) =>
      database.read((records) => records.get<Uint8Array>([...blobsKey(stream), projection, name])),

    commit: (change) =>
      reserve.spendIfForgetting(() =>
        database.write("relaxed", (records) => commit(records, change)),
      ),

    drop: (name, projection) =>
      database.write("relaxed", async (records) => {
        const stream = await records.get<unknown>(streamKey(name));
        records.delete([...checkpointsKey(name), projection]);
        records.delete(under([...blobsKey(name), projection]));
        if (isStream(stream) && stream.settledBy !== undefined) {
          saveStream(records, { ...stream, settledBy: undefined });
        }
      }),
  };
}

async function commit(
  records: Records,
  { stream, projection, expected, erasure, checkpoint, put, remove = [] }: ProjectionCommit,
): Promise<boolean> {
  const checkpointKey = [...checkpointsKey(stream), projection];
  const [found, held] = await Promise.all([
    findStream(records, stream),
    records.get<string>(checkpointKey),
  ]);
  if (found?.head.erasure !== erasure || held !== expected) return false;

  const blobs = [...blobsKey(stream), projection];
  // With no checkpoint to account for them, any blobs here are leftovers.
  if (expected === undefined) records.delete(under(blobs));
  for (const name of remove) records.delete([...blobs, name]);
  for (const [name, bytes] of put ?? []) records.put([...blobs, name], alone(bytes));
  records.put(checkpointKey, checkpoint);
  return true;
}

/** A view is stored with its whole buffer, and with whatever else that holds. */
const alone = (bytes: Uint8Array): Uint8Array =>
  bytes.byteLength === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
