import type { Adopted, MemoryRecord, OperationResult } from "../../../agentpm.ts";
import type { State } from "../../../index.ts";
import {
  accent,
  bad,
  bold,
  caution,
  dim,
  fields,
  good,
  hanging,
  type Line,
} from "../terminal/lines.ts";
import { count, dayOf, notes, numeral } from "./words.ts";

type Stored = NonNullable<State["records"]>[number];

export interface RecordChanges {
  readonly added: Stored[];
  readonly changed: Stored[];
  readonly removed: Stored[];
}

export const recordLines = (records: readonly (MemoryRecord | Stored)[]): Line[] =>
  records.flatMap((record) => [
    [
      accent(record.id),
      dim(
        `  ${notes(
          `${record.space} ${record.record_type}`,
          typeof record.ordinal === "number" && `#${record.ordinal}`,
          dayOf(record.updated_at),
          !!record.expires_at && `expires ${dayOf(record.expires_at)}`,
        )}`,
      ),
    ],
    hanging("  ", JSON.stringify(record.content)),
  ]);

const STYLES = { completed: good, failed: bad, skipped: dim, unsupported: caution };

export const operationLines = (results: readonly OperationResult[]): Line[] =>
  results.flatMap(({ operation, status, reason, sourceIds, outputIds }) => [
    [
      STYLES[status](`${status} `),
      notes(
        operation,
        status === "completed" && count(sourceIds.length, "source"),
        outputIds.length > 0 && `wrote ${outputIds.join(", ")}`,
      ),
    ],
    ...(reason ? [hanging("  ", reason)] : []),
  ]);

export function adoptedLines({
  added,
  changed,
  deleted,
  clashes,
  restored,
  problems,
}: Adopted): Line[] {
  const rows = (value: number) => (value > 0 ? count(value, "row") : undefined);
  const lines = fields([
    ["Added", rows(added)],
    ["Changed", rows(changed)],
    ["Deleted", rows(deleted)],
    ["Written on both sides", rows(clashes)],
    ["Put back", rows(restored)],
  ]);
  return lines.length + problems.length > 0 ? lines : ["The tables and the log agree already."];
}

const section = (heading: string, records: readonly Stored[]): Line[] =>
  records.length > 0 ? [bold(heading), ...recordLines(records)] : [];

export function recordStateLines({ records = [], operations = [] }: State): Line[] {
  const archived = records.filter(({ archived_at }) => archived_at);
  const current = records.filter(({ archived_at }) => !archived_at);
  const triggers = operations.map((state): [string, string] => [
    state.operation,
    notes(
      state.trigger_type,
      state.last_observed_value !== null && `last count ${numeral(state.last_observed_value)}`,
      !!state.last_completed_at && `completed ${dayOf(state.last_completed_at)}`,
      !!state.last_failed_at && `failed ${dayOf(state.last_failed_at)}`,
      !!state.next_eligible_at && `next ${dayOf(state.next_eligible_at)}`,
    ),
  ]);
  return [
    notes(
      count(current.length, "record"),
      archived.length > 0 && `${numeral(archived.length)} archived`,
    ),
    ...section("Current", current),
    ...section("Archived", archived),
    ...(triggers.length > 0 ? [bold("Operations"), ...fields(triggers)] : []),
  ];
}

export function recordChanges(
  { records: from = [] }: State,
  { records: to = [] }: State,
): RecordChanges {
  const keyOf = ({ space, id }: Stored) => `${space} ${id}`;
  const before = new Map(from.map((record) => [keyOf(record), JSON.stringify(record)]));
  const after = new Set(to.map(keyOf));
  return {
    added: to.filter((record) => !before.has(keyOf(record))),
    changed: to.filter(
      (record) => before.has(keyOf(record)) && before.get(keyOf(record)) !== JSON.stringify(record),
    ),
    removed: from.filter((record) => !after.has(keyOf(record))),
  };
}

export function recordChangeLines({ added, changed, removed }: RecordChanges): Line[] {
  const lines = [
    ...section("Added", added),
    ...section("Changed", changed),
    ...section("Removed", removed),
  ];
  return lines.length > 0 ? lines : ["No record changed. A deleted one is gone from the past too."];
}
