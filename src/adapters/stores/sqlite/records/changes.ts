import { isDeepStrictEqual } from "node:util";
import type * as Port from "../../../../domain/ports/record-tables.ts";
import type { Database } from "../database.ts";
import { clearPartition, IN_PARTITION, putRow, removeRow, rowAt, valuesOf } from "./rows.ts";
import { IS_CURRENT_DOCUMENT, supportedSchema } from "./schema.ts";
import { noteTraces } from "./traces.ts";
import { removeVectors } from "./vectors.ts";

/** Call inside a transaction. Writes nothing and returns false if another program moved a row. */
export function changeRecords(
  database: Database,
  stream: string,
  { claim: { seq, partition }, clears, edits, forgets }: Port.RecordChanges,
): boolean {
  // A newer Harness may have migrated the file since it was opened.
  supportedSchema(database);
  if (partition) {
    const hasMoved = ({ address, row }: Port.Edit) =>
      row && !isDeepStrictEqual(rowAt(database, partition, address)?.cells, row.from);
    if (!clears && edits.some(hasMoved)) return false;
    if (clears) {
      clearPartition(database, partition);
      database.run("DELETE FROM annals_record_marks WHERE stream = ?", stream);
    }
    for (const edit of edits) apply(database, stream, partition, edit);
    if (forgets) noteTraces(database, "forgotten");
    else if (edits.some(({ row }) => row && !row.to)) noteTraces(database, "deleted");
  }
  database.run(
    "INSERT OR REPLACE INTO annals_record_claims VALUES (?, ?, ?, ?, ?)",
    stream,
    seq,
    ...(partition ? valuesOf(partition) : [null, null, null]),
  );
  return true;
}

function apply(
  database: Database,
  stream: string,
  partition: Port.TablePartition,
  { alias, address, fingerprint, row }: Port.Edit,
): void {
  if (row) {
    const { from, to } = row;
    if (to && hasRival(database, partition, { address, cells: to })) return;
    const keepsVectors = to?.archived_at === null && to.content_json === from?.content_json;
    if (address.table === "records" && !keepsVectors) removeVectors(database, partition, address);
    if (to) putRow(database, partition, { address, cells: to });
    else removeRow(database, partition, address);
  }
  if (fingerprint === undefined) {
    database.run("DELETE FROM annals_record_marks WHERE stream = ? AND alias = ?", stream, alias);
    return;
  }
  database.run(
    "INSERT OR REPLACE INTO annals_record_marks VALUES (?, ?, ?, ?, ?, ?)",
    stream,
    alias,
    address.table,
    address.name,
    address.id,
    fingerprint,
  );
}

const hasRival = (
  database: Database,
  partition: Port.TablePartition,
  { address, cells }: Port.Row,
): boolean =>
  cells.space_model === "document" &&
  cells.archived_at === null &&
  database.column(
    `SELECT 1 FROM memory_records
     WHERE ${IN_PARTITION} AND space = ? AND ${IS_CURRENT_DOCUMENT} AND id <> ?`,
    ...valuesOf(partition),
    address.name,
    address.id,
  ).length > 0;
