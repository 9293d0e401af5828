import type { BlobStore } from "../../../domain/ports/store.ts";
import type { TableChanges } from "../../../domain/ports/tables.ts";
import type { Database, Value } from "./database.ts";
import { findStream, markDue, STREAM } from "./log.ts";
import { ROW_TABLES } from "./schema.ts";

const OF_PROJECTION = `stream = ${STREAM} AND projection = ?`;

export function sqliteBlobs(database: Database): BlobStore {
  const checkpointOf = (stream: string, projection: string) =>
    database.column<string>(
      `SELECT checkpoint FROM annals_checkpoints WHERE ${OF_PROJECTION}`,
      stream,
      projection,
    )[0];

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

    commit: ({ stream, projection, expected, erasure, checkpoint, put = [], remove = [], rows }) =>
      database.transact(() => {
        const found = findStream(database, stream);
        if (found?.head.erasure !== erasure || checkpointOf(stream, projection) !== expected)
          return false;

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
        database.run(
          "INSERT OR REPLACE INTO annals_checkpoints VALUES (?, ?, ?)",
          found.id,
          projection,
          checkpoint,
        );
        return true;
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

function writeRows(database: Database, stream: number, changes: TableChanges): void {
  const cleared = JSON.stringify(changes.clear);
  const write = <Row>(
    table: keyof typeof ROW_TABLES,
    rows: readonly Row[],
    valuesOf: (row: Row) => (Value | boolean | undefined)[],
  ) => {
    if (table !== "annals_receipt_rows") {
      database.run(
        `DELETE FROM ${table} WHERE stream = ? AND seq IN (SELECT value FROM json_each(?))`,
        stream,
        cleared,
      );
    }
    for (const row of rows) {
      const values = valuesOf(row).map((value) =>
        typeof value === "boolean" ? Number(value) : (value ?? null),
      );
      database.run(
        `INSERT OR REPLACE INTO ${table} VALUES (?${", ?".repeat(values.length)})`,
        stream,
        ...values,
      );
    }
  };

  write("annals_memory_rows", changes.memories, (row) => [
    row.seq,
    row.eventId,
    row.usesHostId,
    row.recordedAt,
    row.retiredAs,
    row.supersededBySeq,
    row.validFrom,
    row.validTo,
    row.endsAt,
  ]);
  write("annals_link_rows", changes.links, (row) => [row.seq, row.olderSeq, row.kind]);
  write("annals_conversation_rows", changes.conversations, (row) => [row.seq]);
  write("annals_message_rows", changes.messages, (row) => [row.seq, row.role]);
  write("annals_receipt_rows", changes.receipts, (row) => [
    row.seq,
    row.eventId,
    row.type,
    row.origin,
    row.at,
    row.erased,
  ]);
}
