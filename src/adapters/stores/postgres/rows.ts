import type { TableChanges, TableRows } from "../../../domain/ports/tables.ts";
import { type Database, integer } from "./database.ts";
import type { Session } from "./driver.ts";
import type { ROW_TABLES } from "./schema.ts";

type Kind = keyof TableRows;

/** A column has its field's name, in snake case. */
const TABLE_OF: Record<Kind, keyof typeof ROW_TABLES> = {
  memories: "memory_rows",
  links: "link_rows",
  conversations: "conversation_rows",
  messages: "message_rows",
  receipts: "receipt_rows",
};
const KINDS = Object.keys(TABLE_OF) as Kind[];

const renamed = (row: object, rename: (name: string) => string): object =>
  Object.fromEntries(
    Object.entries(row).flatMap(([name, value]) =>
      value === null || name === "stream" ? [] : [[rename(name), value]],
    ),
  );

const columnOf = (field: string) => field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const fieldOf = (column: string) =>
  column.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

export async function writeRows(
  { schema }: Database,
  session: Session,
  stream: string,
  changes: TableChanges,
): Promise<void> {
  const deletions = KINDS.map(
    (kind, index) => `${kind} AS (DELETE FROM ${schema}.${TABLE_OF[kind]}
      WHERE stream = $1 AND seq = ANY ($${index + 2}))`,
  );
  const insertions = KINDS.map((kind, index) => {
    const table = `${schema}.${TABLE_OF[kind]}`;
    return `${kind} AS (INSERT INTO ${table}
      SELECT (r).* FROM (SELECT jsonb_populate_record(NULL::${table},
        jsonb_set(given, '{stream}', to_jsonb($1::text))) AS r
      FROM jsonb_array_elements($${index + 2}::text::jsonb) given OFFSET 0) r ON CONFLICT DO NOTHING)`;
  });
  // A memory's links add up. Any other row takes the place of the one that its event had.
  const replaced = (kind: Kind) => (kind === "links" ? [] : changes[kind].map(({ seq }) => seq));
  await session.query(`WITH ${deletions.join(", ")} SELECT`, [
    stream,
    ...KINDS.map((kind) => [...(kind === "receipts" ? [] : changes.clear), ...replaced(kind)]),
  ]);
  await session.query(`WITH ${insertions.join(", ")} SELECT`, [
    stream,
    ...KINDS.map((kind) => JSON.stringify(changes[kind].map((row) => renamed(row, columnOf)))),
  ]);
}

export async function readRows(
  database: Database,
  stream: string,
  after: number,
  through: number,
): Promise<TableRows> {
  // One statement, so that all kinds are of one moment.
  const lists = KINDS.map(
    (
      kind,
    ) => `(SELECT coalesce(json_agg(r ORDER BY r), '[]') FROM ${database.schema}.${TABLE_OF[kind]} r
      WHERE stream = $1 AND seq > $2 AND seq <= $3) AS ${kind}`,
  );
  const [found] = await database.all<Record<Kind, object[]>>(
    `SELECT ${lists.join(", ")}`,
    stream,
    after,
    integer(through),
  );
  const entries = KINDS.map((kind) => [kind, found![kind].map((row) => renamed(row, fieldOf))]);
  return Object.fromEntries(entries) as TableRows;
}
