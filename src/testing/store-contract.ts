/** What every store must do, as checks that any test runner can run. */
import type { Store } from "../domain/ports/store.ts";
import { BLOB_CHECKS } from "./store-contract/blobs.ts";
import type { Check } from "./store-contract/check.ts";
import { LEASE_CHECKS } from "./store-contract/leases.ts";
import { LOG_CHECKS } from "./store-contract/log.ts";
import { SHARING_CHECKS } from "./store-contract/sharing.ts";
import { STAGING_CHECKS } from "./store-contract/staging.ts";
import { VECTOR_CHECKS } from "./store-contract/vectors.ts";
import { WORK_CHECKS } from "./store-contract/work.ts";

/** Prepares an empty place, and returns a function that opens a store there each time it is called. */
export type StoreFactory = () => OpenStore | Promise<OpenStore>;
export type OpenStore = () => Store | Promise<Store>;

export interface StoreCheck {
  readonly name: string;
  /** Rejects with what the store got wrong. */
  readonly run: () => Promise<void>;
}

/**
 * @example
 * const checks = storeContract(async () => {
 *   const database = await createEmptyDatabase();
 *   return () => openMyStore(database);
 * });
 * for (const { name, run } of checks) test(name, run);
 */
export const storeContract = (factory: StoreFactory): StoreCheck[] =>
  Object.entries({
    ...LOG_CHECKS,
    ...STAGING_CHECKS,
    ...WORK_CHECKS,
    ...BLOB_CHECKS,
    ...LEASE_CHECKS,
    ...VECTOR_CHECKS,
    ...SHARING_CHECKS,
  }).map(([name, check]) => ({ name, run: () => runCheck(check, factory) }));

async function runCheck(check: Check, factory: StoreFactory): Promise<void> {
  const openThere = await factory();
  const opened: Store[] = [];
  const open = async () => {
    const store = await openThere();
    opened.push(store);
    await store.migrate();
    return store;
  };
  try {
    await check(await open(), open);
  } finally {
    for (const store of opened) await store.close();
  }
}
