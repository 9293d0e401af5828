import { pagesOfStreams } from "../actors/upkeep.ts";
import { Annals } from "../annals.ts";
import { holdsAll, holdsRecords, type ScopeKeys } from "../domain/keys.ts";
import { ScopeReader } from "../projections/browse/reader.ts";

/** The scopes of every package that hold all of `match`. `Annals.scopes` lists one package's at a time. */
export async function* recordScopes(
  annals: Annals,
  match: ScopeKeys = {},
): AsyncGenerator<ScopeKeys> {
  const { log } = Annals.hostOf(annals).runtime.services.store;
  for await (const stream of pagesOfStreams((page) => log.streams(page))) {
    const keys = holdsRecords(stream) && (await new ScopeReader(log, stream, 0).keys());
    if (keys && holdsAll(keys, match)) yield keys;
  }
}
