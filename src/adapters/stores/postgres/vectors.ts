/**
 * Search by pgvector, exact and within one stream. An approximate index over all streams would lose
 * a small scope's rows among the others', and ranking wants the neighbours of a hit too.
 */
import type { ProjectionCommit } from "../../../domain/ports/store.ts";
import type { Products, VectorRows, VectorSearch } from "../../../domain/ports/vector-search.ts";
import { type Database, integer } from "./database.ts";
import type { Session } from "./driver.ts";

const OF_PROJECTION = "stream = $1 AND projection = $2";
/** A `seq`, a passage and a product. */
const PACKED_BYTES = 4 + 2 + 4;

const literalOf = (codes: Int8Array | Int16Array): string => `[${codes.join()}]`;

export async function writeVectors(
  { schema, pgvector }: Database,
  session: Session,
  { stream, projection }: ProjectionCommit,
  { seqs, scales, codes }: VectorRows,
): Promise<void> {
  if (seqs.length === 0) return;
  const width = codes.length / seqs.length;
  const rows = Array.from(seqs, (_, row) =>
    literalOf(codes.subarray(row * width, (row + 1) * width)),
  );
  const given = [stream, projection, [...seqs]];
  await session.query(
    `DELETE FROM ${schema}.vector_rows WHERE ${OF_PROJECTION} AND seq = ANY ($3)`,
    given,
  );
  await session.query(
    `INSERT INTO ${schema}.vector_rows
     SELECT $1, $2, seq, row_number() OVER (PARTITION BY seq ORDER BY place) - 1, scale,
       codes::${pgvector}.halfvec
     FROM unnest($3::int[], $4::real[], $5::text[]) WITH ORDINALITY given (seq, scale, codes, place)`,
    [...given, [...scales], rows],
  );
}

export function postgresVectors(database: Database): VectorSearch {
  const vectors = `${database.schema}.vector_rows`;
  return {
    // Packed into one value, since a row apiece costs the driver more than the scan costs Postgres.
    async products(stream, projection, query) {
      const { pgvector } = database;
      const [found] = await database.all<{ packed: Uint8Array | null; count: number }>(
        `SELECT count(*)::int, string_agg(int4send(seq) || int2send(passage::int2) ||
             float4send((${pgvector}.inner_product(codes, $3::${pgvector}.halfvec) * scale)::real), '')
           FILTER (WHERE ${pgvector}.vector_dims(codes) = $4) AS packed
         FROM ${vectors} WHERE ${OF_PROJECTION}`,
        stream,
        projection,
        literalOf(query),
        query.length,
      );
      const packed = found?.packed ?? new Uint8Array(0);
      return packed.length === found!.count * PACKED_BYTES ? unpacked(packed) : undefined;
    },

    async codes(stream, projection, seq) {
      const [literal] = await database.column<string>(
        `SELECT codes::text AS value FROM ${vectors} WHERE ${OF_PROJECTION} AND seq = $3 AND passage = 0`,
        stream,
        projection,
        seq,
      );
      return literal === undefined ? undefined : Int8Array.from(JSON.parse(literal) as number[]);
    },

    seqs: (stream, projection, after, through) =>
      database.column<number>(
        `SELECT seq AS value FROM ${vectors} WHERE ${OF_PROJECTION} AND seq > $3 AND seq <= $4 ORDER BY seq`,
        stream,
        projection,
        after,
        integer(through),
      ),
  };
}

function unpacked({ buffer, byteOffset, length }: Uint8Array): Products {
  const view = new DataView(buffer, byteOffset, length);
  const count = length / PACKED_BYTES;
  const [seqs, passages, values] = [
    new Uint32Array(count),
    new Uint16Array(count),
    new Float32Array(count),
  ];
  for (let row = 0, at = 0; row < count; row++, at += PACKED_BYTES) {
    seqs[row] = view.getUint32(at);
    passages[row] = view.getUint16(at + 4);
    values[row] = view.getFloat32(at + 6);
  }
  return { seqs, passages, values };
}
