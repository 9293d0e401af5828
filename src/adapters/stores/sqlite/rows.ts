import type { TableChanges, TableRows } from "../../../domain/ports/tables.ts";
import { defined } from "../../../domain/values.ts";
import type { Database, Value } from "./database.ts";
import type { ROW_TABLES } from "./schema.ts";
import { STREAM } from "./streams.ts";

type Kind = keyof TableRows;
type Row = Readonly<Record<string, Value | boolean | undefined>>;

/** Each kind's table, and its fields in the order of that table's columns. */
const LAYOUT: {
  [K in Kind]: readonly [keyof typeof ROW_TABLES, ...(keyof TableRows[K][number])[]];
} = {
  memories: [
    "annals_memory_rows",
    "seq",
    "eventId",
    "usesHostId",
    "recordedAt",
    "retiredAs",
    "supersededBySeq",
    "validFrom",
    "validTo",
    "endsAt",
  ],
  links: ["annals_link_rows", "seq", "olderSeq", "kind"],
  conversations: ["annals_conversation_rows", "seq"],
  messages: ["annals_message_rows", "seq", "role"],
  receipts: ["annals_receipt_rows", "seq", "eventId", "type", "origin", "at", "erased"],
};
const KINDS = Object.keys(LAYOUT) as Kind[];
const FLAGS = new Set(["usesHostId", "erased"]);

export function writeRows(database: Database, stream: number, changes: TableChanges): void {
  const cleared = JSON.stringify(changes.clear);
  for (const kind of KINDS) {
    const [table, ...fields] = LAYOUT[kind];
    if (kind !== "receipts") {
      database.run(
        `DELETE FROM ${table} WHERE stream = ? AND seq IN (SELECT value FROM json_each(?))`,
        stream,
        cleared,
      );
    }
    const insert = `INSERT OR REPLACE INTO ${table} VALUES (?${", ?".repeat(fields.length)})`;
    for (const row of changes[kind] as readonly object[] as readonly Row[]) {
      const values = fields.map((field) => row[field] ?? null);
      database.run(
        insert,
        stream,
        ...values.map((value) => (typeof value === "boolean" ? Number(value) : value)),
      );
    }
  }
}

export function readRows(
  database: Database,
  stream: string,
  after: number,
  through: number,
): TableRows {
  const rowsOf = (kind: Kind) => {
    const [table, ...fields] = LAYOUT[kind];
    const select = `SELECT * FROM ${table} WHERE stream = ${STREAM} AND seq > ? AND seq <= ? ORDER BY seq`;
    return database.all<Row>(select, stream, after, through).map((row) => {
      const [, ...values] = Object.values(row);
      return defined(
        Object.fromEntries(
          fields.map((field, i) => [field, FLAGS.has(field) ? values[i] === 1 : values[i]]),
        ),
      );
    });
  };
  return Object.fromEntries(KINDS.map((kind) => [kind, rowsOf(kind)])) as object as TableRows;
}
