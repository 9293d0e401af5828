/** Between events and the rows of AgentPM's tables. Text goes both ways exactly as it is. */
import type { Draft } from "../commands/decision.ts";
import { digestOf } from "../digest.ts";
import { type Event, isLive } from "../events.ts";
import { canonicalJson, keyOf } from "../keys.ts";
import type { Address, Cells, Row, TablePartition } from "../ports/record-tables.ts";
import { defined } from "../values.ts";
import { scopeColumns, timestampOf } from "./encodings.ts";
import { operationAlias, type OperationEvent } from "./operation-state.ts";
import { type Place, recordAlias, type RecordBody } from "./record.ts";
import type { NextOrdinal } from "./shelves.ts";

const RECORD_COLUMNS = {
  model: "space_model",
  type: "record_type",
  schemaVersion: "schema_version",
  content: "content_json",
  provenance: "provenance_json",
  createdAt: "created_at",
  updatedAt: "updated_at",
  expiresAt: "expires_at",
  archivedAt: "archived_at",
} satisfies Record<Exclude<keyof RecordBody, "id">, string>;

const OPERATION_COLUMNS = {
  trigger: "trigger_type",
  baselineAt: "baseline_at",
  completedAt: "last_completed_at",
  failedAt: "last_failed_at",
  eligibleAt: "next_eligible_at",
  observed: "last_observed_value",
  failure: "last_failure_json",
  watermark: "watermark_json",
  updatedAt: "updated_at",
} satisfies Record<Exclude<keyof OperationEvent["body"], "armed">, string>;

export const partitionOf = (place: Place): TablePartition => ({
  package: place.package,
  package_version: place.package_version,
  scope_hash: scopeColumns(place.scope).scope_hash,
});

export function aliasOf({ table, name, id }: Address): string {
  if (table === "records") return recordAlias(name, id);
  return table === "operations" ? operationAlias(name) : keyOf("sequence", name);
}

const cellsOf = (columns: Record<string, string>, body: object): Cells =>
  Object.fromEntries(
    Object.entries(columns).map(([field, column]) => [column, (body as Cells)[field] ?? null]),
  );

const fieldsOf = (columns: Record<string, string>, cells: Cells): object =>
  defined(
    Object.fromEntries(Object.entries(columns).map(([field, column]) => [field, cells[column]])),
  );

/** Nothing, unless it is a live version of a record or of an operation's state. */
export function rowOf(event: Event, scope_json: string): Row | undefined {
  const { space = "", job = "", ordinal = null } = event;
  if (isLive(event, "record.written")) {
    return {
      address: { table: "records", name: space, id: event.body.id },
      cells: { ...cellsOf(RECORD_COLUMNS, event.body), scope_json, ordinal },
    };
  }
  if (!isLive(event, "operation.recorded")) return undefined;
  const armed = Number(event.body.armed);
  return {
    address: { table: "operations", name: job, id: "" },
    cells: { ...cellsOf(OPERATION_COLUMNS, event.body), scope_json, armed },
  };
}

export const sequenceRow = (space: string, { next, at }: NextOrdinal, scope_json: string): Row => ({
  address: { table: "sequences", name: space, id: "" },
  cells: { scope_json, next_ordinal: next, updated_at: timestampOf(Date.parse(at)) },
});

/** Takes a row that has been checked. */
export function adoptedVersion(
  { address, cells }: Row,
  previous: Pick<Event, "key" | "revision"> | undefined,
  newId: () => string,
): Draft {
  const envelope = {
    id: newId(),
    key: previous?.key ?? newId(),
    revision: previous && (previous.revision ?? 0) + 1,
    alias: aliasOf(address),
    origin: "import",
    outcome: "adopted",
  } as const;
  if (address.table === "operations") {
    const fields = { ...fieldsOf(OPERATION_COLUMNS, cells), armed: cells.armed === 1 };
    const body = fields as OperationEvent["body"];
    return defined({ ...envelope, type: "operation.recorded", job: address.name, body } as const);
  }
  const body = { ...fieldsOf(RECORD_COLUMNS, cells), id: address.id } as RecordBody;
  const ordinal = typeof cells.ordinal === "number" ? cells.ordinal : undefined;
  return defined({
    ...envelope,
    type: "record.written",
    space: address.name,
    ordinal,
    body,
  } as const);
}

/**
 * A digest, the ordinal and the expiry. A sequence's time is left out, because the log does not
 * keep it, and one that has given out no ordinal is as good as absent.
 */
export function fingerprintOf(row: Row | undefined): string | undefined {
  if (!row || row.cells.next_ordinal === 0) return undefined;
  const { ordinal = null, ...cells } = row.cells;
  const kept = row.address.table === "sequences" ? { ...cells, updated_at: null } : cells;
  const digest = digestOf(canonicalJson(kept)).slice(0, 32);
  return [digest, String(ordinal), String(cells.expires_at ?? null)].join("|");
}

export const digestIn = (fingerprint = ""): string | undefined => fingerprint.split("|")[0];

export const expiryIn = (fingerprint = ""): string | undefined => fingerprint.split("|")[2];

export const isCurrentDocument = (cells: Cells | undefined): boolean =>
  cells?.space_model === "document" && cells.archived_at === null;
