import type { DatabaseSyncInstance } from "@photostructure/sqlite";
import { AnnalsError, messageOf } from "../../../domain/errors.ts";
import { MAX_SQL_ROWS, refusedQuery, tooManyRows } from "../../../domain/ports/recent.ts";
import type { SqlRow, SqlValue } from "../../../domain/ports/recent.ts";
import { BUSY_TIMEOUT_MS, loadDriver } from "./database.ts";
import { explain } from "./faults.ts";

const QUOTED_OR_COMMENT = /'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|--[^\n]*|\/\*[^]*?(?:\*\/|$)/g;
/** A read-only connection would still attach a file, vacuum into one, or hold a transaction open. */
const ONE_QUERY = /^\s*(?:select|with|values)\b[^;]*[;\s]*$/i;
const OTHER_PARAMETER = /\?|[:@]\w|(?<![\w$])\$[a-z_]/i;
const FAULT_OF_THE_STORE = /^(?:database (?:is locked|disk image is malformed)|disk I\/O error)/;

/** A host's queries, on a connection of their own that cannot write. */
export class HostQueries {
  readonly #path: string;
  #connection: DatabaseSyncInstance | undefined;
  #isOpen = true;

  constructor(path: string) {
    this.#path = path;
  }

  async run(query: string, parameters: readonly SqlValue[]): Promise<SqlRow[]> {
    const named = namedParameters(query, parameters);
    const connection = await this.#connect().catch((cause: unknown) => {
      throw explain(cause, this.#path, this.#isOpen);
    });
    try {
      const rows: SqlRow[] = [];
      const statement = connection.prepare(query);
      statement.setReadBigInts(true);
      for (const row of statement.iterate(named)) {
        if (rows.push(plain(row as SqlRow)) > MAX_SQL_ROWS) throw tooManyRows();
      }
      return rows;
    } catch (cause) {
      const words = messageOf(cause);
      const isExplained = cause instanceof AnnalsError || FAULT_OF_THE_STORE.test(words);
      throw isExplained ? explain(cause, this.#path) : refusedQuery(words);
    }
  }

  close(): void {
    if (this.#isOpen) this.#connection?.close();
    this.#isOpen = false;
  }

  async #connect(): Promise<DatabaseSyncInstance> {
    const { DatabaseSync } = await loadDriver();
    if (!this.#isOpen) throw new Error("closed");
    if (!this.#connection) {
      this.#connection = new DatabaseSync(this.#path, { readOnly: true });
      this.#connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; PRAGMA temp_store = MEMORY`);
    }
    return this.#connection;
  }
}

/** SQLite would skip a second statement, and take a missing parameter for NULL. */
function namedParameters(query: string, parameters: readonly SqlValue[]) {
  const code = query.replaceAll(QUOTED_OR_COMMENT, " ");
  if (query.includes("\0") || !ONE_QUERY.test(code)) throw refusedQuery("it is not one query");
  if (OTHER_PARAMETER.test(code)) throw refusedQuery("parameters are written $1, $2 and so on");
  const numbers = Array.from(code.matchAll(/(?<!\w)\$(\d+)/g), ([, digits]) => Number(digits));
  const needed = numbers.reduce((most, number) => Math.max(most, number), 0);
  if (needed !== parameters.length) {
    throw refusedQuery(`it has ${needed} parameters, and ${parameters.length} were given`);
  }
  return Object.fromEntries(parameters.map((value, index) => [`$${index + 1}`, bound(value)]));
}

/** The drivers take no booleans, and bind every number as a real. */
const bound = (value: SqlValue) =>
  typeof value === "boolean" || (typeof value === "number" && Number.isSafeInteger(value))
    ? BigInt(value)
    : value;

const plain = (row: SqlRow): SqlRow =>
  Object.fromEntries(Object.entries(row).map(([column, value]) => [column, plainValue(value)]));

function plainValue(value: unknown) {
  if (value instanceof Uint8Array) return Buffer.from(value).toString("hex");
  if (typeof value !== "bigint") return value as SqlValue;
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}
