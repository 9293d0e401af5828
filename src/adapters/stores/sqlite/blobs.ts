import type { Alarm, BlobStore } from "../../../domain/ports/store.ts";
import type { Database } from "./database.ts";
import { changeRecords } from "./records/changes.ts";
import { readRows, writeRows } from "./rows.ts";
import { ROW_TABLES } from "./schema.ts";
import { findStream, markDue, STREAM } from "./streams.ts";

const OF_PROJECTION = `stream = ${STREAM} AND projection = ?`;
const CHECKPOINT = `SELECT checkpoint FROM annals_checkpoints WHERE ${OF_PROJECTION}`;

export function sqliteBlobs(database: Database): BlobStore {
  const checkpointOf = (stream: string, projection: string) =>
    database.column<string>(CHECKPOINT, stream, projection)[0];

  return {
    checkpoint: (stream, projection) => database.attempt(() => checkpointOf(stream, projection)),

    // Blobs too, so that one whose checkpoint is lost is still found and scrubbed.
    projections: (stream) =>
      database.attempt(() =>
        database.column<string>(
          `SELECT projection FROM annals_checkpoints WHERE stream = ${STREAM}
           UNION SELECT projection FROM annals_blobs WHERE stream = ${STREAM}`,
          stream,
          stream,
        ),
      ),

    get: (stream, projection, name) =>
      database.attempt(
        () =>
          database.column<Uint8Array>(
            `SELECT CAST(bytes AS BLOB) FROM annals_blobs WHERE ${OF_PROJECTION} AND name = ?`,
            stream,
            projection,
            name,
          )[0],
      ),

    commit: ({ stream, projection, expected, erasure, checkpoint, ...contents }) =>
      database.transact(() => {
        const { put = [], remove = [], rows, records, alarm } = contents;
        const found = findStream(database, stream);
        if (found?.head.erasure !== erasure || checkpointOf(stream, projection) !== expected)
          return false;
        if (records && !changeRecords(database, stream, records)) return false;

        // With no checkpoint to account for them, any blobs here are leftovers.
        if (expected === undefined) {
          database.run(`DELETE FROM annals_blobs WHERE ${OF_PROJECTION}`, stream, projection);
        }
        for (const name of remove) {
          database.run(
            `DELETE FROM annals_blobs WHERE ${OF_PROJECTION} AND name = ?`,
            stream,
            projection,
            name,
          );
        }
        // A page of padding pushes every byte into overflow pages, which are zeroed when freed.
        for (const [name, bytes] of put) {
          database.run(
            `INSERT OR REPLACE INTO annals_blobs
             VALUES (?, ?, ?, zeroblob((SELECT page_size FROM pragma_page_size)), ?)`,
            found.id,
            projection,
            name,
            bytes,
          );
        }
        if (rows) writeRows(database, found.id, rows);
        if (alarm !== undefined) setAlarm(database, found.id, alarm);
        database.run(
          "INSERT OR REPLACE INTO annals_checkpoints VALUES (?, ?, ?)",
          found.id,
          projection,
          checkpoint,
        );
        return true;
      }),

    rows: (stream, after, through) =>
      database.attempt(() => readRows(database, stream, after, through)),

    alarms: (topic, time, limit) =>
      database.attempt(() =>
        database.column<string>(
          `SELECT s.name FROM annals_alarms a CROSS JOIN annals_streams s ON s.id = a.stream
           WHERE a.topic = ? AND a.at <= ? ORDER BY a.at LIMIT ?`,
          topic,
          time,
          limit,
        ),
      ),

    alarm: (stream) =>
      database.attempt(() => {
        const [row] = database.all<Alarm>(
          `SELECT topic, at FROM annals_alarms WHERE stream = ${STREAM}`,
          stream,
        );
        return row && { ...row };
      }),

    drop: (stream, projection, { rows } = {}) =>
      database.transact(() => {
        for (const table of ["annals_checkpoints", "annals_blobs"]) {
          database.run(`DELETE FROM ${table} WHERE ${OF_PROJECTION}`, stream, projection);
        }
        for (const table of rows ? Object.keys(ROW_TABLES) : []) {
          database.run(`DELETE FROM ${table} WHERE stream = ${STREAM}`, stream);
        }
        markDue(database, stream);
      }),
  };
}

function setAlarm(database: Database, stream: number, alarm: Alarm | null): void {
  database.run("DELETE FROM annals_alarms WHERE stream = ?", stream);
  if (alarm)
    database.run("INSERT INTO annals_alarms VALUES (?, ?, ?)", alarm.topic, alarm.at, stream);
}
