import type * as Port from "../../../../domain/ports/record-tables.ts";
import type { Database } from "../database.ts";
import { IN_PARTITION, valuesOf } from "./rows.ts";

const BYTES = Float32Array.BYTES_PER_ELEMENT;

/** One whose bytes do not match its `dimensions` is as good as missing. */
export const readVectors = (database: Database, shelf: Port.VectorShelf): Port.StoredVector[] =>
  database
    .all<{ id: string; contentHash: string; vector: Uint8Array }>(
      `SELECT record_id AS id, content_hash AS contentHash, vector FROM memory_vectors
       WHERE ${IN_PARTITION} AND space = ? AND embedding_provider = ? AND embedding_model = ?
       AND typeof(vector) = 'blob' AND length(vector) = dimensions * ${BYTES} AND dimensions > 0`,
      ...valuesOf(shelf),
      shelf.space,
      shelf.embedding.provider,
      shelf.embedding.model,
    )
    .map(({ id, contentHash, vector }) => ({ id, contentHash, values: decode(vector) }));

export const putVector = (
  database: Database,
  shelf: Port.VectorShelf,
  { id, contentHash, values }: Port.StoredVector,
  { content, at }: { content: string; at: string },
): boolean =>
  database.run(
    `INSERT OR REPLACE INTO memory_vectors (record_id, package, package_version, space, record_type,
       scope_hash, embedding_provider, embedding_model, dimensions, content_hash, vector, updated_at)
     SELECT id, package, package_version, space, record_type, scope_hash, ?, ?, ?, ?, ?, ?
     FROM memory_records
     WHERE ${IN_PARTITION} AND space = ? AND id = ? AND content_json = ? AND archived_at IS NULL`,
    shelf.embedding.provider,
    shelf.embedding.model,
    values.length,
    contentHash,
    encode(values),
    at,
    ...valuesOf(shelf),
    shelf.space,
    id,
    content,
  ).changes > 0;

export function removeVectors(
  database: Database,
  partition: Port.TablePartition,
  { name, id }: Port.Address,
): void {
  database.run(
    `DELETE FROM memory_vectors WHERE ${IN_PARTITION} AND space = ? AND record_id = ?`,
    ...valuesOf(partition),
    name,
    id,
  );
}

function encode(values: Float32Array): Uint8Array {
  const view = new DataView(new ArrayBuffer(values.byteLength));
  values.forEach((value, index) => view.setFloat32(index * BYTES, value, true));
  return new Uint8Array(view.buffer);
}

function decode({ buffer, byteOffset, byteLength }: Uint8Array): Float32Array {
  const view = new DataView(buffer, byteOffset, byteLength);
  return new Float32Array(byteLength / BYTES).map((_, i) => view.getFloat32(i * BYTES, true));
}
