import { messages, type PGlite, type SerializerOptions, types } from "@electric-sql/pglite";
import { bytesToHex } from "@noble/hashes/utils.js";
import { AnnalsError, messageOf } from "../../domain/errors.ts";
import { MAX_SQL_ROWS, refusedQuery, tooManyRows } from "../../domain/ports/recent.ts";
import type { SqlRow, SqlValue } from "../../domain/ports/recent.ts";
import { READER } from "./schema.ts";

/** The SQLSTATEs of corrupt data, a corrupt index, and a file that cannot be read. */
const DAMAGE = /^(?:XX00[12]|58)/;
/** PGlite swallows a crash of its WebAssembly, which then shows only as a step that was skipped. */
const STATEMENT_MISSING = "26000";

const crashed = (): AnnalsError =>
  refusedQuery("it crashed the database, and may be nested too deeply", { remedy: "reopen" });

/**
 * Runs a host's query as a role that can only read. A cursor can be declared only for one query
 * that writes nothing, so Postgres's own parser refuses COMMIT, SET, COPY and all the rest.
 */
export async function select(
  postgres: PGlite,
  query: string,
  parameters: readonly SqlValue[],
): Promise<SqlRow[]> {
  const { rows: vectorTypes } = await postgres.query<{ oid: number }>(
    "SELECT 'vector'::regtype::oid",
  );
  const parsers = { [types.NUMERIC]: Number, [vectorTypes[0]!.oid]: JSON.parse };
  await postgres.exec(`BEGIN READ ONLY; SET LOCAL ROLE ${READER}`);
  try {
    await postgres.query(`DECLARE answer NO SCROLL CURSOR FOR ${query}`, [...parameters], {
      serializers: refusing(postgres.serializers),
    });
    const answer = await postgres.query(`FETCH ${MAX_SQL_ROWS + 1} FROM answer`, [], { parsers });
    if (answer.command !== "FETCH") throw crashed();
    if (answer.rows.length > MAX_SQL_ROWS) throw tooManyRows();
    return answer.rows.map(plain) as SqlRow[];
  } catch (cause) {
    if (cause instanceof AnnalsError) throw cause;
    if (!(cause instanceof messages.DatabaseError) || cause.code === STATEMENT_MISSING)
      throw crashed();
    throw DAMAGE.test(cause.code ?? "") ? cause : refusedQuery(cause.message);
  } finally {
    // If this fails, so does the next statement, and that one is answered with a rebuild.
    await postgres.exec("ROLLBACK").catch(() => undefined);
  }
}

/** PGlite converts parameters before Postgres sees them, and its bare errors would pass for a crash. */
const refusing = (serializers: PGlite["serializers"]): SerializerOptions =>
  Object.fromEntries(
    Object.entries(serializers).map(([type, serialize]) => [
      type,
      (value: unknown) => {
        try {
          return serialize(value);
        } catch (cause) {
          throw refusedQuery(`a parameter is of the wrong type (${messageOf(cause)})`);
        }
      },
    ]),
  );

function plain(value: unknown): unknown {
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Date) return value.toJSON();
  if (value instanceof Uint8Array) return bytesToHex(value);
  if (Array.isArray(value)) return value.map(plain);
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, plain(each)]));
}
