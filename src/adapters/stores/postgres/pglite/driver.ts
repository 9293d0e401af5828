/** PGlite has one session, so statements and transactions take turns. It starts again after a crash. */
import { Mutex } from "@electric-sql/pglite";
import { closed, messageOf } from "../../../../domain/errors.ts";
import type { Driver } from "../driver.ts";
import { TABLES } from "../schema.ts";
import { claimFolder } from "./folder.ts";
import { Instance } from "./instance.ts";

/** PGlite has no process that would vacuum or checkpoint, so it is done after this much WAL. */
const TIDY_AFTER_BYTES = 32 * 2 ** 20;

export interface PgliteDriver extends Driver {
  /** Takes the deleted rows of a schema, whose name is quoted, out of the data files and the WAL. */
  purge(schema: string): Promise<void>;
}

export async function openDriver(folder: string): Promise<PgliteDriver> {
  const { name, data, release } = await claimFolder(folder);
  let instance = await Instance.start(data, name).catch((fault: unknown) => {
    release();
    throw fault;
  });
  const turns = new Mutex();
  let closing: Promise<void> | undefined;

  const inTurn = <T>(work: () => Promise<T>): Promise<T> => {
    if (closing) return Promise.reject(closed());
    return turns.runExclusive(async () => {
      if (instance.hasCrashed) instance = await Instance.start(data, name);
      // Before the work, since a fault here must not be taken for the failure of a commit.
      if (instance.walBytes > TIDY_AFTER_BYTES) await tidy();
      return work();
    });
  };

  async function tidy(): Promise<void> {
    instance.walBytes = 0;
    await instance.script("VACUUM");
    await instance.script("CHECKPOINT");
  }

  async function stop(): Promise<void> {
    // A program that writes a little at each run would otherwise never vacuum.
    if (instance.walBytes > 0) await tidy().catch(() => undefined);
    await instance.stop();
  }

  return {
    name,
    reconnectMs: 0,
    query: (text, values) => inTurn(() => instance.query(text, values)),
    script: (text) => inTurn(() => instance.script(text)),

    transaction: (work) =>
      inTurn(async () => {
        await instance.script("BEGIN");
        try {
          const result = await work(instance);
          await instance.script("COMMIT");
          return result;
        } catch (fault) {
          if (!instance.hasCrashed) await instance.script("ROLLBACK");
          throw fault;
        }
      }),

    purge: (schema) =>
      inTurn(async () => {
        const tables = Object.keys(TABLES).map((table) => `${schema}.${table}`);
        await instance.script(`VACUUM (SKIP_DATABASE_STATS) ${tables.join()}`);
        // A checkpoint deletes only the WAL files that come before the one in use.
        await instance.script("SELECT pg_switch_wal()");
        await instance.script("CHECKPOINT");
      }),

    // No other process can write.
    listen: () => () => undefined,
    reasonOf: messageOf,
    close: () => (closing ??= turns.runExclusive(stop).finally(release)),
  };
}
