import type { DatabaseSyncInstance, StatementSyncInstance } from "@photostructure/sqlite";
import { explain } from "./faults.ts";

export type Value = string | number | Uint8Array | null;

export const BUSY_TIMEOUT_MS = 5000;

type Driver = {
  DatabaseSync: new (path: string, options?: { readOnly: boolean }) => DatabaseSyncInstance;
};

/** The runtime's own SQLite where it has one, else a prebuilt addon with the same interface. */
export const loadDriver = async (): Promise<Driver> =>
  (process.getBuiltinModule?.("node:sqlite") as Driver | undefined) ??
  (await import("@photostructure/sqlite"));

/** One connection, with its statements prepared once and its faults explained. */
export class Database {
  readonly path: string;
  readonly #connection: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();
  #isOpen = true;

  private constructor(path: string, connection: DatabaseSyncInstance) {
    this.path = path;
    this.#connection = connection;
  }

  static async open(path: string, options = { readOnly: false }): Promise<Database> {
    const { DatabaseSync } = await loadDriver();
    return new Database(path, new DatabaseSync(path, options));
  }

  /** Runs work that then throws only an `AnnalsError`. */
  explaining<T>(work: () => T): T {
    try {
      return work();
    } catch (cause) {
      throw explain(cause, this.path, this.#isOpen);
    }
  }

  async attempt<T>(work: () => T): Promise<T> {
    return this.explaining(work);
  }

  /**
   * Moves the journal into the database, and returns false if another connection is in the way.
   * Waiting for that one stops the whole thread, so the caller says for how long.
   */
  emptyJournal(waitMs: number): boolean {
    this.exec(`PRAGMA busy_timeout = ${waitMs}`);
    try {
      const [isBusy] = this.column("PRAGMA wal_checkpoint(TRUNCATE)");
      return !isBusy;
    } finally {
      this.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    }
  }

  /** Takes the write lock first, so that what `work` reads cannot change before it writes. */
  transact<T>(work: () => T): Promise<T> {
    return this.#within("BEGIN IMMEDIATE", work);
  }

  /** All that `work` reads is of one moment. */
  snapshot<T>(work: () => T): Promise<T> {
    return this.#within("BEGIN", work);
  }

  #within<T>(begin: string, work: () => T): Promise<T> {
    return this.attempt(() => {
      this.run(begin);
      try {
        const result = work();
        this.run("COMMIT");
        return result;
      } catch (cause) {
        this.#rollBack();
        throw cause;
      }
    });
  }

  exec(sql: string): void {
    this.#connection.exec(sql);
  }

  run(sql: string, ...values: Value[]): { changes: number; id: number } {
    const { changes, lastInsertRowid } = this.#prepared(sql).run(...values);
    return { changes, id: Number(lastInsertRowid) };
  }

  /** Always steps to the end: a statement left part-way would hold a read lock. */
  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  /** The first column of each row. */
  column<T extends Value>(sql: string, ...values: Value[]): T[] {
    return this.all<Record<string, T>>(sql, ...values).map((row) => Object.values(row)[0]!);
  }

  close(): void {
    if (this.#isOpen) this.#connection.close();
    this.#isOpen = false;
    this.#statements.clear();
  }

  #prepared(sql: string): StatementSyncInstance {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = this.#connection.prepare(sql)));
    return statement;
  }

  #rollBack(): void {
    try {
      this.#connection.exec("ROLLBACK");
    } catch {
      // After a full disk or an I/O fault, SQLite has rolled back already.
    }
  }
}
