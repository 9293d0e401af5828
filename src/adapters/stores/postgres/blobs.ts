import type { Alarm, BlobStore, ProjectionCommit } from "../../../domain/ports/store.ts";
import { type Database, integer } from "./database.ts";
import type { Session } from "./driver.ts";
import { readRows, writeRows } from "./rows.ts";
import { PROJECTION_TABLES, ROW_TABLES } from "./schema.ts";
import { writeVectors } from "./vectors.ts";

const OF_PROJECTION = "stream = $1 AND projection = $2";

export function postgresBlobs(database: Database): BlobStore {
  const { schema } = database;
  const checkpoint = `SELECT checkpoint AS value FROM ${schema}.checkpoints WHERE ${OF_PROJECTION}`;

  async function clear(session: Session, stream: string, projection: string): Promise<void> {
    const deletions = Object.keys(PROJECTION_TABLES).map(
      (table) => `${table} AS (DELETE FROM ${schema}.${table} WHERE ${OF_PROJECTION})`,
    );
    await session.query(`WITH ${deletions.join(", ")} SELECT`, [stream, projection]);
  }

  async function commit(session: Session, change: ProjectionCommit): Promise<boolean> {
    const { stream, projection, expected, put = [], remove = [], rows, vectors, alarm } = change;
    // The stream's lock keeps out erasures and other commits until this one ends.
    const [found] = await session.query<{ erasure: number }>(
      `SELECT erasure FROM ${schema}.streams WHERE stream = $1 FOR UPDATE`,
      [stream],
    );
    if (found?.erasure !== change.erasure) return false;
    const [held] = await session.query<{ value: string }>(checkpoint, [stream, projection]);
    if (held?.value !== expected) return false;

    // With no checkpoint to account for them, any blobs here are leftovers.
    if (expected === undefined) await clear(session, stream, projection);
    await session.query(
      `WITH removed AS (DELETE FROM ${schema}.blobs WHERE ${OF_PROJECTION} AND name = ANY ($4))
       INSERT INTO ${schema}.checkpoints VALUES ($1, $2, $3)
       ON CONFLICT (stream, projection) DO UPDATE SET checkpoint = $3`,
      [stream, projection, change.checkpoint, remove],
    );
    for (const [name, bytes] of put) {
      await session.query(
        `INSERT INTO ${schema}.blobs VALUES ($1, $2, $3, $4)
         ON CONFLICT (stream, projection, name) DO UPDATE SET bytes = excluded.bytes`,
        [stream, projection, name, bytes],
      );
    }
    if (rows) await writeRows(database, session, stream, rows);
    if (vectors) await writeVectors(database, session, change, vectors);
    if (alarm === null)
      await session.query(`DELETE FROM ${schema}.alarms WHERE stream = $1`, [stream]);
    if (alarm) {
      await session.query(
        `INSERT INTO ${schema}.alarms VALUES ($1, $2, $3)
         ON CONFLICT (stream) DO UPDATE SET topic = $2, at = $3`,
        [stream, alarm.topic, alarm.at],
      );
    }
    return true;
  }

  return {
    checkpoint: async (stream, projection) =>
      (await database.column<string>(checkpoint, stream, projection))[0],

    // Blobs too, so that one whose checkpoint is lost is still found and scrubbed.
    projections: (stream) =>
      database.column<string>(
        `SELECT projection AS value FROM ${schema}.checkpoints WHERE stream = $1
         UNION SELECT projection FROM ${schema}.blobs WHERE stream = $1`,
        stream,
      ),

    async get(stream, projection, name) {
      const [bytes] = await database.column<Uint8Array>(
        `SELECT bytes AS value FROM ${schema}.blobs WHERE ${OF_PROJECTION} AND name = $3`,
        stream,
        projection,
        name,
      );
      // A copy is aligned, and does not pin the driver's pool of buffers.
      return bytes && new Uint8Array(bytes);
    },

    // One whose reply was lost reads as refused, and its projector then finds the step done.
    commit: (change) => database.transact((session) => commit(session, change)),

    rows: (stream, after, through) => readRows(database, stream, after, through),

    alarms: (topic, time, limit) =>
      database.column<string>(
        `SELECT stream AS value FROM ${schema}.alarms WHERE topic = $1 AND at <= $2 ORDER BY at LIMIT $3`,
        topic,
        time,
        integer(limit),
      ),

    alarm: async (stream) =>
      (
        await database.all<Alarm>(
          `SELECT topic, at FROM ${schema}.alarms WHERE stream = $1`,
          stream,
        )
      )[0],

    drop: (stream, projection, { rows } = {}) =>
      database.transact(async (session) => {
        await session.query(`UPDATE ${schema}.streams SET settled_by = '{}' WHERE stream = $1`, [
          stream,
        ]);
        await clear(session, stream, projection);
        for (const table of rows ? Object.keys(ROW_TABLES) : [])
          await session.query(`DELETE FROM ${schema}.${table} WHERE stream = $1`, [stream]);
      }),
  };
}
