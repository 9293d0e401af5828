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

/** One call reads the same head many times, and most often it is the one that was just written. */
let latest: { readonly json: string; readonly head: Head } | undefined;

export function jsonOfHead(head: Head): string {
  latest = { json: JSON.stringify(head), head };
  return latest.json;
}

function headFrom(json: string): Head {
  if (json === latest?.json) return latest.head;
  const head = Option.getOrUndefined(parseJson(json));
  if (!isHead(head)) throw new Error("malformed stream head");
  latest = { json, head };
  return head;
}

export interface FoundStream {
  readonly id: number;
  readonly head: Head;
  readonly isDue: boolean;
}

export function findStream(database: Database, name: string): FoundStream | undefined {
  const [row] = database.all<{ id: number; head: string; due: number }>(
    "SELECT id, head, settled_by = '' AS due FROM annals_streams WHERE name = ?",
    name,
  );
  return row && { id: row.id, head: headFrom(row.head), isDue: row.due === 1 };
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
