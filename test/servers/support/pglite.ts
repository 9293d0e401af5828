/** A new PGlite database takes seconds, so the tests of a file share one. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { pgliteStore } from "../../../src/adapters/stores/postgres/pglite.ts";
import {
  openDriver,
  type PgliteDriver,
} from "../../../src/adapters/stores/postgres/pglite/driver.ts";
import type { Store } from "../../../src/index.ts";
import type { OpenStore } from "../../../src/testing/store-contract.ts";

/** A folder that is removed when the file's tests end. */
export function sharedFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "annals-servers-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Returns a factory of empty stores, each in a schema of its own. */
export function sharedPglite(): () => OpenStore {
  const folder = sharedFolder();
  let driver: PgliteDriver;
  let schemas = 0;
  beforeAll(async () => void (driver = await openDriver(folder)));
  afterAll(() => driver.close());
  return () => {
    const schema = `test_${schemas++}`;
    return oneAtATime(() => pgliteStore({ ...driver, close: async () => undefined }, schema));
  };
}

/** PGlite has one opener, so those who would open it at once share a store until the last closes it. */
function oneAtATime(open: () => Store): OpenStore {
  const users = new Set<Store>();
  let current: Store;
  return () => {
    const store = (current = users.size > 0 ? current : open());
    const user: Store = {
      ...store,
      async close() {
        if (users.delete(user) && users.size === 0) await store.close();
      },
    };
    users.add(user);
    return user;
  };
}
