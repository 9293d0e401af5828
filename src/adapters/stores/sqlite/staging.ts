import { type Graft, stagingStream } from "../../../domain/ports/store.ts";
import type { Database } from "./database.ts";
import { ROW_TABLES } from "./schema.ts";
import { eraseBodies, findStream, markDue } from "./streams.ts";

const LOG_TABLES = ["annals_events", "annals_tags", "annals_erasures"];
const DERIVED_TABLES = [
  "annals_checkpoints",
  "annals_blobs",
  "annals_alarms",
  ...Object.keys(ROW_TABLES),
];

/** Call inside a transaction. */
export function graft(
  database: Database,
  { stream, staging, after, replaces, head, erase }: Graft,
): boolean {
  if (after !== undefined && (findStream(database, stream)?.head.seq ?? 0) !== after) return false;
  const staged = findStream(database, staging);
  const offset = head.seq - (staged?.head.seq ?? 0);
  if (offset !== (replaces ? 0 : after)) return false;

  // With no events of its own to keep, the stream can be the staged one renamed, and no row moves.
  const isRenamed = offset === 0 && staged !== undefined;
  if (isRenamed) {
    const old = database.column<number>("SELECT id FROM annals_streams WHERE name = ?", stream);
    for (const id of old) remove(database, id);
    database.run("UPDATE annals_streams SET name = ? WHERE id = ?", stream, staged.id);
  }
  const [id] = database.column<number>(
    `INSERT INTO annals_streams (name, head) VALUES (?, ?)
     ON CONFLICT (name) DO UPDATE SET head = excluded.head RETURNING id`,
    stream,
    JSON.stringify(head),
  ) as [number];
  markDue(database, stream);
  if (replaces && !isRenamed) empty(database, id);
  if (staged && !isRenamed) {
    for (const table of ["annals_events", "annals_tags"]) {
      database.run(
        `UPDATE ${table} SET stream = ?, seq = seq + ? WHERE stream = ?`,
        id,
        offset,
        staged.id,
      );
    }
    remove(database, staged.id);
  }
  eraseBodies(database, id, erase, head.seq);
  return true;
}

export const stagedFor = (database: Database, stream = "*"): number[] =>
  database.column<number>(
    "SELECT id FROM annals_streams WHERE name GLOB ?",
    stagingStream(stream, "*"),
  );

export function remove(database: Database, id: number): void {
  empty(database, id);
  database.run("DELETE FROM annals_streams WHERE id = ?", id);
}

/** Bodies are blanked and never deleted, so that no other row of theirs moves. */
function empty(database: Database, id: number): void {
  database.run(
    "UPDATE annals_bodies SET body = NULL WHERE id IN (SELECT body_id FROM annals_events WHERE stream = ?)",
    id,
  );
  for (const table of [...LOG_TABLES, ...DERIVED_TABLES])
    database.run(`DELETE FROM ${table} WHERE stream = ?`, id);
}
