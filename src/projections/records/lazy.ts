import type { Store } from "../../domain/ports/store.ts";
import type { Projection } from "../checkpoint.ts";

export const RECORDS = "records";

/** Most programs, and nearly all pages, have no package's records, and so never load this code. */
export const loadRecords = async (store: Store, stream: string) =>
  new (await import("./index.ts")).Records(store, stream);

export const recordsOf = (store: Store, stream: string): Projection => ({
  name: RECORDS,
  step: async () => (await loadRecords(store, stream)).step(),
});
