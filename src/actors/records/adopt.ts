import { nothingToWrite } from "../../domain/commands/decision.ts";
import { nameScope } from "../../domain/commands/name-scope.ts";
import type { RecordTables } from "../../domain/ports/record-tables.ts";
import { flawOf } from "../../domain/records/adoption-compare.ts";
import { type Adopted, nothingAdopted } from "../../domain/records/adoption-report.ts";
import { Adoption } from "../../domain/records/adoption.ts";
import { deletion, keysOf, type Place } from "../../domain/records/record.ts";
import { compareAll, type Site } from "../../projections/records/findings.ts";
import { Records } from "../../projections/records/index.ts";
import { Scrubber } from "../../projections/scrubber.ts";
import type { Runtime } from "../runtime.ts";
import { unscrubbed } from "../scope.ts";
import { differencesAt, sitesIn } from "./adoption-survey.ts";

const COUNTS = ["added", "changed", "deleted", "clashes", "restored"] as const;

/** Each partition is settled all at once, so one that was cut short can be run again. */
export async function adoptAll(runtime: Runtime, policy: "adopt" | "discard"): Promise<Adopted> {
  const { store, breathe } = runtime.services;
  const tables = store.recordTables;
  const total = nothingAdopted();
  if (!tables) return total;
  await tables.restoreMissing();
  for await (const site of sitesIn(store, tables)) {
    const report = await (policy === "adopt" ? adopt : discard)(runtime, tables, site);
    for (const count of COUNTS) total[count] += report[count];
    for (const problem of report.problems) total.problems.push(problem);
    await breathe();
  }
  await store.log.purge();
  return total;
}

/**
 * What opening owes a file that has rows and no log, or whose tables were made again. Only a scope
 * with no events is adopted, so an opener that comes second, or after a crash, adds nothing twice.
 */
export async function layGroundwork(runtime: Runtime, tables: RecordTables): Promise<void> {
  const { store, breathe } = runtime.services;
  const work = await tables.pending();
  if (!work) return;
  for await (const site of sitesIn(store, tables)) {
    const { place, stream } = site;
    if (!place) continue;
    if (work === "adoption") await record(runtime, tables, { ...site, place }, { ifEmpty: true });
    // One that cannot be projected stays due, and must not keep the store from opening.
    await new Records(store, stream).finish().catch(() => undefined);
    await breathe();
  }
  await tables.noteDone(work);
}

async function adopt(runtime: Runtime, tables: RecordTables, site: Site): Promise<Adopted> {
  const { store, recent } = runtime.services;
  const { place, stream, partition } = site;
  const records = new Records(store, stream);
  await records.finish();
  const differences = await differencesAt(store, tables, site);
  if (!place || differences.length === 0)
    return { ...nothingAdopted(), problems: differences.map((row) => flawOf(partition, row)) };

  const report = await record(runtime, tables, { ...site, place }, { ifEmpty: false });
  await records.settle("adopt");
  await new Scrubber(store, stream, recent).finish().catch((cause: unknown) => {
    throw unscrubbed(cause);
  });
  return report;
}

async function discard(runtime: Runtime, tables: RecordTables, site: Site): Promise<Adopted> {
  const { store } = runtime.services;
  const differences = await differencesAt(store, tables, site);
  if (differences.length === 0) return nothingAdopted();
  if ((await store.log.head(site.stream))?.named)
    await new Records(store, site.stream).settle("discard");
  else {
    const addresses = differences.map(({ address }) => address);
    await tables.remove(site.partition, addresses);
  }
  return { ...nothingAdopted(), restored: differences.length };
}

/** As a command, so that it is decided again if any other write comes first. */
function record(
  runtime: Runtime,
  tables: RecordTables,
  site: Site & { place: Place },
  { ifEmpty }: { ifEmpty: boolean },
): Promise<Adopted> {
  const keys = keysOf(site.place);
  return runtime.submit(site.stream, keys, async (transaction) => {
    const { view, circumstances } = transaction;
    if (ifEmpty && circumstances.head.seq > 0) return nothingToWrite(nothingAdopted());
    const findings = await compareAll(tables, site, () => view, transaction.events);
    const { events, erased, report } = new Adoption(findings, circumstances);
    // Named here, because ordinals alone would not name it, and their row needs the scope.
    const name = !circumstances.head.named && events.length + report.restored > 0;
    await transaction.apply({
      events: name ? [nameScope(keys, circumstances), ...events] : events,
      reply: () => undefined,
    });
    const erasing = await view.ask((ledger) =>
      deletion(ledger, erased, "adopted", "import", circumstances),
    );
    return { ...erasing, reply: () => report };
  });
}
