/** The statements about one version of one package. Each read is one statement, and so one snapshot. */
import { createHash } from "node:crypto";
import type { Session } from "../../../stores/postgres/driver.ts";
import type { Nearest } from "../external/backend.ts";
import { batchesOf } from "../external/batches.ts";
import {
  ABSENT,
  ALTERED,
  countProblem,
  type Edition,
  type Entry,
  type Stamp,
  stampProblem,
} from "../external/edition.ts";
import type { Tables } from "./tables.ts";

const BATCH = { maxItems: 1000, maxBytes: 4_000_000 };
const OF_PACKAGE = "package = $1 AND version = $2";

const keyOf = ({ stamp }: Edition) => [stamp.package, stamp.version];
const textOf = (vector: Float32Array) => `[${vector.join()}]`;

/** The server hashes the rows, so that checking them all sends none. */
export async function problemIn(session: Session, tables: Tables, edition: Edition) {
  // vector_send gives four bytes of header, and then the floats.
  const digest = `sha256(convert_to(position || E'\\n' || chunk || E'\\n' || source || E'\\n', 'UTF8')
    || substring(${tables.pgvector}.vector_send(embedding) FROM 5))`;
  const [found] = await session.query<Stamp & { held: number; digest: string }>(
    `SELECT * FROM ${tables.packages}, (
       SELECT count(*)::int AS held,
         encode(sha256(coalesce(string_agg(${digest}, '' ORDER BY position), '')), 'hex') AS digest
       FROM ${tables.chunks} WHERE ${OF_PACKAGE}
     ) chunks WHERE ${OF_PACKAGE}`,
    keyOf(edition),
    true,
  );
  if (!found) return ABSENT;
  const isSame = found.digest === createHash("sha256").update(edition.digests).digest("hex");
  return (
    stampProblem(edition, found) ??
    countProblem(edition, found.held) ??
    (isSame ? undefined : ALTERED)
  );
}

export async function nearestIn(
  session: Session,
  { chunks, pgvector }: Tables,
  edition: Edition,
  query: Float32Array,
  count: number,
): Promise<Nearest> {
  type Row = Omit<Entry, "vector"> & { held: number; vector: string };
  // A row of another size would fail the comparison. Left out of the count, it is reported instead.
  const rows = `${chunks} WHERE ${OF_PACKAGE} AND ${pgvector}.vector_dims(embedding) = $3`;
  const found = await session.query<Row>(
    `SELECT position AS row, chunk, source, encode(${pgvector}.vector_send(embedding), 'hex') AS vector,
       (SELECT count(*)::int FROM ${rows}) AS held
     FROM ${rows} ORDER BY embedding OPERATOR(${pgvector}.<#>) $4::${pgvector}.vector LIMIT $5`,
    [...keyOf(edition), edition.dimensions, textOf(query), count],
    true,
  );
  const entries = found.map(({ row, chunk, source, vector }) => {
    const sent = Buffer.from(vector, "hex");
    return { row, chunk, source, vector: query.map((_, at) => sent.readFloatBE(4 + 4 * at)) };
  });
  return { held: found[0]?.held ?? 0, metric: "dotproduct", entries };
}

/** Run it in a transaction, so that readers see the old rows or the new. */
export async function replaceIn(
  session: Session,
  { packages, chunks, pgvector }: Tables,
  edition: Edition,
  entries: Iterable<Entry>,
  signal: AbortSignal,
): Promise<void> {
  const { corpus_hash, vectors_hash, embedding_space } = edition.stamp;
  // First, because its lock makes another load of this version wait.
  await session.query(
    `INSERT INTO ${packages} VALUES ($1, $2, $3, $4, $5) ON CONFLICT (package, version)
     DO UPDATE SET corpus_hash = $3, vectors_hash = $4, embedding_space = $5`,
    [...keyOf(edition), corpus_hash, vectors_hash, embedding_space],
  );
  await session.query(`DELETE FROM ${chunks} WHERE ${OF_PACKAGE}`, keyOf(edition));
  const bytesOf = ({ chunk, source, vector }: Entry) =>
    chunk.length + source.length + vector.byteLength;
  for (const batch of batchesOf(entries, bytesOf, BATCH)) {
    signal.throwIfAborted();
    await session.query(
      `INSERT INTO ${chunks} SELECT $1, $2, position, chunk, source, embedding::${pgvector}.vector
       FROM unnest($3::int[], $4::text[], $5::text[], $6::text[]) given (position, chunk, source, embedding)`,
      [
        ...keyOf(edition),
        batch.map(({ row }) => row),
        batch.map(({ chunk }) => chunk),
        batch.map(({ source }) => source),
        batch.map(({ vector }) => textOf(vector)),
      ],
    );
  }
}
