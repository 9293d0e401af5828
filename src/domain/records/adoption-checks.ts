/** Which of another program's rows can become events, and how to name a row without its content. */
import type { Flaw } from "../chain-check.ts";
import { PACKAGE_KEY, type ScopeKeys } from "../keys.ts";
import type { Address, Cell, Row, TablePartition } from "../ports/record-tables.ts";
import { quoted } from "../text.ts";
import { isPlainObject } from "../values.ts";
import { hashOf, instantOf, scopeColumns } from "./encodings.ts";
import { packageOf, type Place } from "./record.ts";

export const ADOPT = "`annals memory adopt`";

function attempted<T>(work: (text: string) => T, cell: Cell): T | undefined {
  try {
    return typeof cell === "string" ? work(cell) : undefined;
  } catch {
    return undefined;
  }
}

const parsed = (cell: Cell) => attempted((text): unknown => JSON.parse(text), cell);

type Rule = readonly [expected: string, holds: (cell: Cell) => boolean];

const orNull = ([expected, holds]: Rule): Rule => [
  expected,
  (cell) => cell === null || holds(cell),
];
const TEXT: Rule = ["text", (cell) => typeof cell === "string"];
const JSON_TEXT: Rule = ["JSON", (cell) => parsed(cell) !== undefined];
const TIME: Rule = ["an RFC 3339 time", (cell) => attempted(instantOf, cell) !== undefined];
/** Leaves room for the ordinals that follow it. */
const COUNT: Rule = [
  "a whole number",
  (cell) => typeof cell === "number" && Number.isInteger(cell) && cell >= 0 && cell < 2 ** 52,
];

const RULES: Record<Address["table"], Record<string, Rule>> = {
  records: {
    space_model: [
      "document, collection or sequence",
      (cell) => cell === "document" || cell === "collection" || cell === "sequence",
    ],
    record_type: TEXT,
    schema_version: TEXT,
    content_json: JSON_TEXT,
    provenance_json: ["a JSON object", (cell) => isPlainObject(parsed(cell))],
    created_at: TIME,
    updated_at: TIME,
    expires_at: orNull(TIME),
    archived_at: orNull(TIME),
    ordinal: orNull(COUNT),
  },
  sequences: { next_ordinal: COUNT },
  operations: {
    trigger_type: TEXT,
    armed: ["0 or 1", (cell) => cell === 0 || cell === 1],
    baseline_at: orNull(TIME),
    last_completed_at: orNull(TIME),
    last_failed_at: orNull(TIME),
    next_eligible_at: orNull(TIME),
    last_observed_value: orNull(COUNT),
    watermark_json: orNull(JSON_TEXT),
    last_failure_json: orNull(JSON_TEXT),
    updated_at: TIME,
  },
};

/** The place that a partition's rows belong to, or why they have none. */
export function placeIn(partition: TablePartition, scopeJson: Cell): Place | string {
  if (typeof scopeJson !== "string" || hashOf(scopeJson) !== partition.scope_hash)
    return "its scope_hash is not the hash of its scope_json";
  const scope = parsed(scopeJson);
  const isKey = ([name, value]: [string, unknown]) =>
    typeof value === "string" && !["", "__proto__", PACKAGE_KEY].includes(name);
  const isScope =
    isPlainObject(scope) &&
    Object.entries(scope).every(isKey) &&
    scopeColumns(scope as ScopeKeys).scope_json === scopeJson;
  if (!isScope) return "its scope_json is not a map of strings in canonical JSON";
  const { package: name, package_version } = partition;
  if (package_version.includes("@")) return "its package_version is not a version";
  return { package: name, package_version, scope: scope as ScopeKeys };
}

/** Why the row cannot be adopted, if it cannot. */
export function faultOf(partition: TablePartition, { address, cells }: Row): string | undefined {
  const place = placeIn(partition, cells.scope_json ?? null);
  if (typeof place === "string") return place;
  for (const [column, [expected, holds]] of Object.entries(RULES[address.table]))
    if (!holds(cells[column] ?? null)) return `its ${column} is not ${expected}`;
  return undefined;
}

function nameOf(partition: TablePartition, { table, name, id }: Address): string {
  const what = {
    records: `The record ${JSON.stringify(id)} in the space`,
    sequences: "The next ordinal of the space",
    operations: "The state of the operation",
  }[table];
  return `${what} ${quoted(name)} of ${packageOf(partition)}`;
}

export const unadoptable = (partition: TablePartition, address: Address, fault: string): Flaw => ({
  code: "tables_differ",
  message:
    `${nameOf(partition, address)} cannot be adopted: ${fault}. It has been left in the tables. ` +
    `Mend the row and run ${ADOPT}, or drop the change with --discard.`,
});

export const differing = (partition: TablePartition, address: Address, how: string): Flaw => ({
  code: "tables_differ",
  message: `${nameOf(partition, address)} ${how}. Run ${ADOPT} to settle that, or with --discard to undo it.`,
});
