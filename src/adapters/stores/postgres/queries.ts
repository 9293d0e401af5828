import { AnnalsError } from "../../../domain/errors.ts";
import { MAX_SQL_ROWS, refusedQuery, tooManyRows } from "../../../domain/ports/recent.ts";
import type { SqlRow, SqlValue } from "../../../domain/ports/recent.ts";
import type { Database } from "./database.ts";
import { mayPass } from "./faults.ts";

const TIMEOUT_MS = 30_000;

/**
 * Runs a host's query. A cursor can be declared only for one query that writes nothing, so
 * Postgres's own parser refuses COMMIT, SET, COPY and all the rest.
 */
export function select(database: Database, query: string, parameters: readonly SqlValue[]) {
  const { driver, schema, pgvector } = database;
  return database.transact(async (session): Promise<SqlRow[]> => {
    await session.script(`SET TRANSACTION READ ONLY; SET LOCAL search_path = ${schema}, ${pgvector};
      SET LOCAL statement_timeout = ${TIMEOUT_MS}; SET LOCAL timezone = UTC`);
    try {
      // Once as given, so that what follows wraps a whole query and not a piece of one.
      await session.query(`DECLARE checked CURSOR FOR ${query}`, parameters, true);
      // As JSON, so that each driver gives the same plain values.
      const rows = await session.query<{ row: SqlRow }>(
        `SELECT to_json(answer.*) AS row FROM (${query.replace(/;\s*$/, "")}\n) answer LIMIT ${MAX_SQL_ROWS + 1}`,
        parameters,
        true,
      );
      if (rows.length > MAX_SQL_ROWS) throw tooManyRows();
      // A query can change settings, which must not stay with the connection.
      await session.script("ROLLBACK AND CHAIN");
      return rows.map(({ row }) => row);
    } catch (fault) {
      throw fault instanceof AnnalsError || (driver.reconnectMs > 0 && mayPass(fault))
        ? fault
        : refusedQuery(driver.reasonOf(fault));
    }
  });
}
