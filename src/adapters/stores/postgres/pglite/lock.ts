import { writeFileSync } from "node:fs";
import { AnnalsError } from "../../../../domain/errors.ts";
import { Database } from "../../sqlite/database.ts";
import { explain } from "../../sqlite/faults.ts";

/**
 * PGlite has no lock, and two openers lose each other's writes. Node has no file locks either, but
 * SQLite takes one from the system, which ends with its process. Resolves to what releases it.
 */
export async function lock(path: string, name: string): Promise<() => void> {
  // Closing a file drops this process's locks on it, so one that exists is never opened here.
  try {
    writeFileSync(path, "", { flag: "wx", mode: 0o600 });
  } catch (fault) {
    if ((fault as NodeJS.ErrnoException).code !== "EEXIST") throw fault;
  }
  const holder = await Database.open(path);
  try {
    holder.exec("PRAGMA busy_timeout = 0; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (fault) {
    holder.close();
    if (explain(fault, path).code !== "store_busy") throw fault;
    throw new AnnalsError(
      "store_busy",
      `${name} is open already, and PGlite allows one opener at a time. Close the other, or use SQLite or a Postgres server, which can be shared.`,
    );
  }
  return () => holder.close();
}
