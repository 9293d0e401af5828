import { existsSync, writeFileSync } from "node:fs";
import { access, chmod, constants, mkdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import type { Store } from "../../../domain/ports/store.ts";
import { sqliteBlobs } from "./blobs.ts";
import { BUSY_TIMEOUT_MS, Database } from "./database.ts";
import { explain } from "./faults.ts";
import { sqliteLog } from "./log.ts";
import { HostQueries } from "./queries.ts";
import { sqliteRecordTables } from "./records/index.ts";
import { schemaVersionOf } from "./records/schema.ts";
import { formatVersionOf, isUpToDate, migrate } from "./schema.ts";

export const STORE_FILE = "memory.sqlite3";

/** Opens the store in a folder, creating both if need be. */
export async function openSqliteStore(folder: string): Promise<Store> {
  const path = join(resolve(folder), STORE_FILE);
  const attempt = <T>(work: () => Promise<T>) =>
    Effect.tryPromise({ try: work, catch: (cause) => explain(cause, path) });

  const open = Effect.gen(function* () {
    yield* attempt(() => createPrivately(resolve(folder), path));
    yield* attempt(() => refuseIfNewer(path));
    const database = yield* attempt(() => Database.open(path));
    yield* attempt(() => configure(database)).pipe(
      // SQLite does not wait its turn to switch a new file to WAL, so two first openers can clash.
      Effect.retry({
        while: ({ code }) => code === "store_busy",
        times: 5,
        schedule: Schedule.jittered(Schedule.exponential(10)),
      }),
      Effect.onError(() => Effect.sync(() => database.close())),
    );
    return database;
  });
  const database = await Effect.runPromise(open);
  const queries = new HostQueries(path);

  return {
    log: sqliteLog(database),
    blobs: sqliteBlobs(database),
    hasTables: true,
    recordTables: sqliteRecordTables(database),
    async migrate() {
      if (await database.attempt(() => isUpToDate(database))) return;
      await database.transact(() => migrate(database));
    },
    async keepCopy() {
      const copy = join(
        resolve(folder),
        `damaged-${new Date().toISOString().replaceAll(":", "-")}.sqlite3`,
      );
      await database.attempt(() => {
        writeFileSync(copy, "", { flag: "wx", mode: 0o600 });
        database.run("VACUUM INTO ?", copy);
      });
      return copy;
    },
    sql: (query, parameters) => queries.run(query, parameters),
    async close() {
      await database.attempt(() => queries.close());
      // The addon does this only once its statements are garbage-collected, and until then a copy
      // of the database would lack the latest writes. If it fails, they are safe in the journal.
      await database.attempt(() => database.emptyJournal(0)).catch(() => undefined);
      await database.attempt(() => database.close());
    },
  };
}

/** SQLite gives its journal files the mode of the database. */
async function createPrivately(folder: string, path: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // Closing a file drops the locks of all this process's connections to it. So one that exists is
  // never opened, and a new one is closed before anything else can run.
  try {
    writeFileSync(path, "", { flag: "wx", mode: 0o600 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
  await Promise.all([folder, path].map((name) => access(name, constants.R_OK | constants.W_OK)));
}

/** Closing a connection that can write would move a journal that was left behind into the file. */
async function refuseIfNewer(path: string): Promise<void> {
  if (!existsSync(`${path}-wal`)) return;
  const reader = await Database.open(path, { readOnly: true });
  try {
    reader.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    schemaVersionOf(reader);
    formatVersionOf(reader);
  } catch (error) {
    // Any other fault is for the connection that can recover from it, or explain it.
    if (explain(error, path).code === "store_too_new") throw error;
  } finally {
    reader.close();
  }
}

async function makePrivate(path: string): Promise<void> {
  try {
    if ((await stat(path)).mode & 0o077) await chmod(path, 0o600);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
  }
}

async function configure(database: Database): Promise<void> {
  database.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
  schemaVersionOf(database);
  // A file that another program made is about to hold what a person said.
  if (formatVersionOf(database) === 0) {
    for (const suffix of ["", "-wal", "-shm"]) await makePrivate(database.path + suffix);
  }
  database.exec(`
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA secure_delete = ON;
    PRAGMA foreign_keys = ON;
    PRAGMA temp_store = MEMORY;
    PRAGMA cache_size = -16384;
    PRAGMA journal_size_limit = ${32 * 2 ** 20};
  `);
}
