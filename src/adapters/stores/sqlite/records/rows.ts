/** Reading and writing single rows of AgentPM's tables, always through their primary keys. */
import type * as Port from "../../../../domain/ports/record-tables.ts";
import type { Database } from "../database.ts";
import { TABLE_OF } from "./schema.ts";

const LAYOUT = {
  records: {
    name: "space",
    cells: `space_model record_type schema_version scope_json content_json provenance_json
      created_at updated_at expires_at archived_at ordinal`.split(/\s+/),
  },
  sequences: { name: "space", cells: ["scope_json", "next_ordinal", "updated_at"] },
  operations: {
    name: "operation",
    cells: `scope_json trigger_type armed baseline_at last_completed_at next_eligible_at
      last_observed_value watermark_json updated_at last_failed_at last_failure_json`.split(/\s+/),
  },
} as const;

const KINDS = Object.keys(LAYOUT) as Port.RecordTable[];

export const IN_PARTITION = "package = ? AND package_version = ? AND scope_hash = ?";

export const valuesOf = (partition: Port.TablePartition): string[] => [
  partition.package,
  partition.package_version,
  partition.scope_hash,
];

const keyColumns = (table: Port.RecordTable) => [
  "package",
  "package_version",
  "scope_hash",
  LAYOUT[table].name,
  ...(table === "records" ? ["id"] : []),
];

const keyValues = (partition: Port.TablePartition, { table, name, id }: Port.Address) => [
  ...valuesOf(partition),
  name,
  ...(table === "records" ? [id] : []),
];

const atKey = (table: Port.RecordTable) =>
  keyColumns(table)
    .map((column) => `${column} = ?`)
    .join(" AND ");

/** The drivers throw on an integer that a number cannot hold, and one row must not hide the rest. */
const readable = (column: string) =>
  `CASE typeof(${column}) WHEN 'integer' THEN ${column} * 1.0 ELSE ${column} END AS ${column}`;

function select(database: Database, table: Port.RecordTable, where: string, values: string[]) {
  const { name, cells } = LAYOUT[table];
  const found = database.all<Port.Cells>(
    `SELECT ${name} AS name, ${table === "records" ? "id" : "'' AS id"}, ${cells.map(readable).join()}
     FROM ${TABLE_OF[table]} WHERE ${where}`,
    ...values,
  );
  return found.map(({ name: held, id, ...rest }): Port.Row => ({
    address: { table, name: String(held), id: String(id) },
    cells: rest,
  }));
}

export const rowAt = (
  database: Database,
  partition: Port.TablePartition,
  address: Port.Address,
): Port.Row | undefined =>
  select(database, address.table, atKey(address.table), keyValues(partition, address))[0];

/** The keys put the space before the scope, so a partition is reached one space at a time. */
function namesIn(database: Database, table: string, column: string, id: Port.TablePartition) {
  const next = (comparison: string, name: string) =>
    database.column<string>(
      `SELECT ${column} FROM ${table} WHERE package = ? AND package_version = ?
       AND ${column} ${comparison} ? ORDER BY ${column} LIMIT 1`,
      id.package,
      id.package_version,
      name,
    )[0];
  const names = new Set<string>();
  for (let name = next(">=", ""); name !== undefined && !names.has(name); name = next(">", name))
    names.add(name);
  return [...names];
}

export const rowsIn = (database: Database, partition: Port.TablePartition): Port.Row[] =>
  KINDS.flatMap((table) => {
    const column = LAYOUT[table].name;
    return namesIn(database, TABLE_OF[table], column, partition).flatMap((name) =>
      select(database, table, `${IN_PARTITION} AND ${column} = ?`, [...valuesOf(partition), name]),
    );
  });

export function clearPartition(database: Database, partition: Port.TablePartition): void {
  const tables = KINDS.map((kind) => [TABLE_OF[kind], LAYOUT[kind].name] as const);
  for (const [table, column] of [["memory_vectors", "space"] as const, ...tables]) {
    for (const name of namesIn(database, table, column, partition)) {
      database.run(
        `DELETE FROM ${table} WHERE ${IN_PARTITION} AND ${column} = ?`,
        ...valuesOf(partition),
        name,
      );
    }
  }
}

export function putRow(
  database: Database,
  partition: Port.TablePartition,
  { address, cells }: Port.Row,
): void {
  const { table } = address;
  const [key, rest] = [keyColumns(table), LAYOUT[table].cells];
  const columns = [...key, ...rest];
  database.run(
    `INSERT INTO ${TABLE_OF[table]} (${columns.join()}) VALUES (${columns.map(() => "?").join()})
     ON CONFLICT (${key.join()}) DO UPDATE SET ${rest.map((c) => `${c} = excluded.${c}`).join()}`,
    ...keyValues(partition, address),
    ...rest.map((column) => cells[column] ?? null),
  );
}

export function removeRow(
  database: Database,
  partition: Port.TablePartition,
  address: Port.Address,
): void {
  database.run(
    `DELETE FROM ${TABLE_OF[address.table]} WHERE ${atKey(address.table)}`,
    ...keyValues(partition, address),
  );
}
