import type * as Port from "../../../../domain/ports/record-tables.ts";
import type { Database } from "../database.ts";
import { removeRow, rowAt, rowsIn } from "./rows.ts";
import { GROUNDWORK, hasRecordTables, migrateRecordTables, TABLE_OF } from "./schema.ts";
import { noteTraces } from "./traces.ts";
import { putVector, readVectors, removeVectors } from "./vectors.ts";

const PARTITIONS = Object.values(TABLE_OF)
  .map(
    (table) => `SELECT CAST(package AS TEXT) AS package,
      CAST(package_version AS TEXT) AS package_version, CAST(scope_hash AS TEXT) AS scope_hash,
      scope_json FROM ${table}`,
  )
  .join(" UNION ");

export function sqliteRecordTables(database: Database): Port.RecordTables {
  return {
    async restoreMissing() {
      if (await database.attempt(() => hasRecordTables(database))) return;
      await database.transact(() => migrateRecordTables(database));
    },

    pending: () =>
      database.attempt(
        () =>
          database.column<Port.Groundwork>(
            "SELECT value FROM annals_meta WHERE key = ?",
            GROUNDWORK,
          )[0],
      ),

    noteDone: (work) =>
      database.transact(
        () =>
          void database.run(
            "DELETE FROM annals_meta WHERE key = ? AND value = ?",
            GROUNDWORK,
            work,
          ),
      ),

    partitions: () => database.attempt(() => database.all(PARTITIONS)),

    claim: (stream) => database.attempt(() => claimOf(database, stream)),

    read: (stream, partition, only) =>
      database.snapshot(() => {
        const marks = marksOf(database, stream, only?.aliases);
        const addresses = only && [...only.addresses, ...marks.map(({ address }) => address)];
        return {
          through: claimOf(database, stream)?.seq ?? 0,
          marks,
          rows: addresses
            ? distinct(addresses).flatMap((address) => rowAt(database, partition, address) ?? [])
            : rowsIn(database, partition),
        };
      }),

    remove: (partition, addresses) =>
      database.transact(() => {
        for (const address of addresses) {
          if (address.table === "records") removeVectors(database, partition, address);
          removeRow(database, partition, address);
        }
        noteTraces(database, "deleted");
      }),

    vectors: (shelf) => database.attempt(() => readVectors(database, shelf)),

    putVector: (shelf, vector, when) =>
      database.transact(() => putVector(database, shelf, vector, when)),
  };
}

function claimOf(database: Database, stream: string): Port.Claim | undefined {
  const [row] = database.all<{ seq: number } & Port.TablePartition>(
    "SELECT seq, package, package_version, scope_hash FROM annals_record_claims WHERE stream = ?",
    stream,
  );
  if (!row) return undefined;
  const { seq, ...partition } = row;
  return { seq, partition: partition.scope_hash ? partition : undefined };
}

function marksOf(database: Database, stream: string, aliases?: readonly string[]): Port.Mark[] {
  return database
    .all<Port.Address & Omit<Port.Mark, "address">>(
      `SELECT alias, fingerprint, kind AS "table", name, id FROM annals_record_marks WHERE stream = ?
       ${aliases ? "AND alias IN (SELECT value FROM json_each(?))" : ""}`,
      stream,
      ...(aliases ? [JSON.stringify(aliases)] : []),
    )
    .map(({ alias, fingerprint, ...address }) => ({ alias, fingerprint, address }));
}

const distinct = (addresses: readonly Port.Address[]): Port.Address[] => [
  ...new Map(
    addresses.map((each) => [JSON.stringify([each.table, each.name, each.id]), each]),
  ).values(),
];
