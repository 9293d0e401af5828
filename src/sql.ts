import type { Services } from "./actors/services.ts";
import { unsettledStreams } from "./actors/upkeep.ts";
import { AnnalsError } from "./domain/errors.ts";
import { holdsRecords } from "./domain/keys.ts";
import type { SqlRow, SqlValue } from "./domain/ports/recent.ts";
import { loadRecords } from "./projections/records/lazy.ts";
import { Tables } from "./projections/tables.ts";

/** The tables catch up with the log first, so that no retired memory reads as current. */
export async function runSql(
  services: Services,
  query: string,
  parameters: readonly SqlValue[],
): Promise<SqlRow[]> {
  const { store, recent, breathe } = services;
  if (recent) return recent.sql(query, parameters);
  if (!store.sql) throw new AnnalsError("unsupported", "This store has no SQL tables.");
  for await (const stream of unsettledStreams(services)) {
    if (holdsRecords(stream)) await (await loadRecords(store, stream)).finish();
    else for (const tables = new Tables(store, stream); !(await tables.step());) await breathe();
  }
  return store.sql(query, parameters);
}
