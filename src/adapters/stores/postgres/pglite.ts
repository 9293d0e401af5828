/** `pglite://folder`: the Postgres store inside this process, for one opener at a time. */
import { AnnalsError } from "../../../domain/errors.ts";
import type { Store } from "../../../domain/ports/store.ts";
import { Database, DEFAULT_SCHEMA } from "./database.ts";
import { provision } from "./format.ts";
import { openDriver, type PgliteDriver } from "./pglite/driver.ts";
import { storeIn } from "./store.ts";

/** Opens the store in a folder, creating both if need be. */
export const openPgliteStore = async (folder: string): Promise<Store> =>
  pgliteStore(await openDriver(folder), DEFAULT_SCHEMA);

export function pgliteStore(driver: PgliteDriver, schema: string): Store {
  const database = new Database(driver, schema);
  const store = storeIn(database, () => database.attempt(() => driver.purge(database.schema)));
  return {
    ...store,
    migrate: () =>
      store.migrate().catch(async (fault: unknown) => {
        if (!(fault instanceof AnnalsError) || fault.code !== "store_unprovisioned") throw fault;
        await provision(database, {});
        await store.migrate();
      }),
  };
}
