/** Faults planted under the real store. They change `Database` itself, so only a child uses them. */
import process from "node:process";
import { Database } from "../../../adapters/stores/sqlite/database.ts";
import { type Kill, record } from "./task.ts";

function intercept(around: (database: Database, sql: string, run: () => void) => void): void {
  // oxlint-disable-next-line typescript/unbound-method -- it is called with its `this` below
  const { run } = Database.prototype;
  Database.prototype.run = function (sql, ...values) {
    let result = { changes: 0, id: 0 };
    around(this, sql, () => void (result = run.call(this, sql, ...values)));
    return result;
  };
}

/** A kill that is placed by statements, not by a timer, lands mid-work on any machine. */
export function plantKill({ during, nth, moment }: Kill, journal: string): void {
  const pattern = new RegExp(during);
  let [isMatch, matches] = [false, 0];
  intercept((database, sql, run) => {
    // With so small a cache, a transaction spills to disk before it commits.
    if (sql.startsWith("BEGIN")) database.exec("PRAGMA cache_size = 8");
    isMatch ||= pattern.test(sql);
    if (sql !== "COMMIT" || !isMatch) return run();
    isMatch = false;
    if (++matches < nth) return run();
    if (moment === "after") run();
    record(journal, { said: "dying" });
    process.kill(process.pid, "SIGKILL");
    // Nothing more may run while the signal is on its way.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  });
}

/** From the next write on, SQLite has room for only so many more pages. Returns a way to lift that. */
export function plantFullDisk(sparePages: number): () => void {
  let limited: Database | undefined;
  intercept((database, sql, run) => {
    if (!limited && sql.startsWith("BEGIN")) {
      limited = database;
      const pragma = (name: string) => database.column<number>(`PRAGMA ${name}`)[0]!;
      // Pages that the store has freed would be room too.
      database.exec("CREATE TABLE drill_ballast (bytes BLOB)");
      while (pragma("freelist_count") > 0)
        database.exec("INSERT INTO drill_ballast VALUES (zeroblob(1000000))");
      database.exec(`PRAGMA max_page_count = ${pragma("page_count") + sparePages}`);
    }
    run();
  });
  return () => limited?.exec(`PRAGMA max_page_count = ${2 ** 30}`);
}
