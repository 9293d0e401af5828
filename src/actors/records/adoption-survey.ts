/** Goes through all of AgentPM's tables, partition by partition, whether or not a stream has it. */
import type { Flaw } from "../../domain/chain-check.ts";
import { AnnalsError } from "../../domain/errors.ts";
import { holdsRecords, type ScopeKeys, streamOf } from "../../domain/keys.ts";
import type { RecordTables, TablePartition } from "../../domain/ports/record-tables.ts";
import type { Store } from "../../domain/ports/store.ts";
import { ADOPT, placeIn } from "../../domain/records/adoption-checks.ts";
import { type Compared, flawOf } from "../../domain/records/adoption-compare.ts";
import { partitionOf } from "../../domain/records/adoption-rows.ts";
import { keysOf, type Place, placeOf } from "../../domain/records/record.ts";
import { QUARANTINE } from "../../projections/audit/quarantine.ts";
import { ScopeReader } from "../../projections/browse/reader.ts";
import { LogView } from "../../projections/log-view.ts";
import { compareAll, type Site } from "../../projections/records/findings.ts";
import type { Services } from "../services.ts";
import { pagesOfStreams } from "../upkeep.ts";

/** No stream has this id. It stands in for rows whose scope cannot be read. */
const NOWHERE = "r";

const siteOf = (place: Place): Site => ({
  stream: streamOf(keysOf(place)),
  partition: partitionOf(place),
  place,
});

const nameOf = (of: TablePartition) =>
  JSON.stringify([of.package, of.package_version, of.scope_hash]);

/** Leaves out a stream whose log is damaged: that cannot say what its rows should be. */
export async function* sitesIn(store: Store, tables: RecordTables): AsyncGenerator<Site> {
  const seen = new Set<string>();
  for await (const stream of pagesOfStreams((page) => store.log.streams(page), NOWHERE)) {
    if (!holdsRecords(stream)) break;
    const keys = await keysIfSound(store, stream);
    if (keys === undefined) continue;
    const site = keys === "damaged" ? undefined : siteOf(placeOf(keys));
    const partition = site?.partition ?? (await tables.claim(stream))?.partition;
    if (partition) seen.add(nameOf(partition));
    if (site) yield site;
  }

  const strays = new Map<string, Site>();
  for (const { scope_json, ...partition } of await tables.partitions()) {
    const name = nameOf(partition);
    if (seen.has(name) || strays.get(name)?.place) continue;
    const place = placeIn(partition, scope_json);
    strays.set(
      name,
      typeof place === "string" ? { stream: NOWHERE, partition, place: undefined } : siteOf(place),
    );
  }
  for (const site of strays.values())
    if ((await keysIfSound(store, site.stream)) !== "damaged") yield site;
}

async function keysIfSound({ log, blobs }: Store, stream: string) {
  if ((await blobs.checkpoint(stream, QUARANTINE)) !== undefined) return "damaged";
  return new ScopeReader(log, stream, 0).keys().catch((error: unknown) => {
    if (error instanceof AnnalsError && error.code === "store_damaged") return "damaged" as const;
    throw error;
  });
}

export async function differencesAt(
  { log }: Store,
  tables: RecordTables,
  site: Site,
): Promise<Compared[]> {
  const { compared } = await compareAll(tables, site, () => LogView.open(log, site.stream));
  return compared.filter(({ verdict }) => verdict === "differs");
}

export interface Differences {
  readonly scope: ScopeKeys | undefined;
  readonly flaws: readonly Flaw[];
}

/** What other programs changed in the tables, in one scope or in all. */
export async function* differencesIn(
  { store, breathe }: Services,
  only?: ScopeKeys,
): AsyncGenerator<Differences> {
  const tables = store.recordTables;
  if (!tables) return;
  if (only && (await keysIfSound(store, streamOf(only))) === "damaged") return;
  for await (const site of only ? [siteOf(placeOf(only))] : sitesIn(store, tables)) {
    const flaws = (await differencesAt(store, tables, site)).map((row) =>
      flawOf(site.partition, row),
    );
    if (flaws.length > 0) yield { scope: site.place && keysOf(site.place), flaws };
    await breathe();
  }
}

export async function assertNoDifferences(services: Services): Promise<void> {
  let first: Flaw | undefined;
  let differences = 0;
  for await (const { flaws } of differencesIn(services)) {
    first ??= flaws[0];
    differences += flaws.length;
  }
  if (!first) return;
  throw new AnnalsError(
    "constraint_violation",
    `AgentPM's tables differ from the log in ${differences} of their rows, which were left as they ` +
      `are until ${ADOPT} is run. All else was rebuilt, and an audit lists them. ${first.message}`,
    { details: { differences } },
  );
}
