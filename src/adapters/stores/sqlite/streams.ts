import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import type { Head } from "../../../domain/head.ts";
import type { Database } from "./database.ts";

/** The number that stands for the stream named by the first parameter. */
export const STREAM = "(SELECT id FROM annals_streams WHERE name = ?)";

/** Every write builds on the head, so one that is damaged must not be believed. */
const isHead = Schema.is(
  Schema.Struct({
    seq: Schema.Int,
    hash: Schema.String,
    erasure: Schema.Int,
    topRank: Schema.Finite,
    named: Schema.Boolean,
    versions: Schema.Record(Schema.String, Schema.Int),
    messages: Schema.Int,
    memories: Schema.Int,
  }),
);
const parseJson = Option.liftThrowable((text: string): unknown => JSON.parse(text));

export function findStream(
  database: Database,
  name: string,
): { id: number; head: Head } | undefined {
  const [row] = database.all<{ id: number; head: string }>(
    "SELECT id, head FROM annals_streams WHERE name = ?",
    name,
  );
  if (!row) return undefined;
  const head = Option.getOrUndefined(parseJson(row.head));
  if (!isHead(head)) throw new Error("malformed stream head");
  return { id: row.id, head };
}

export const markDue = (database: Database, stream: string): unknown =>
  database.run(
    "UPDATE annals_streams SET settled_by = '' WHERE name = ? AND settled_by <> ''",
    stream,
  );

export function eraseBodies(
  database: Database,
  id: number,
  erase: readonly number[],
  by: number,
): void {
  for (const seq of erase) {
    database.run(
      `UPDATE annals_bodies SET body = NULL
       WHERE id = (SELECT body_id FROM annals_events WHERE stream = ? AND seq = ?)`,
      id,
      seq,
    );
    database.run("INSERT INTO annals_erasures VALUES (?, ?, ?)", id, by, seq);
  }
}
