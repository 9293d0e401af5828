/** Recovery drills: real faults, on scratch copies of a store. */
import { randomInt } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { AnnalsError, messageOf } from "../../domain/errors.ts";
import { type Baseline, prepareBaseline } from "./baseline.ts";
import { type DrillName, DRILLS } from "./catalogue.ts";
import { copyStore, fileOf } from "./files.ts";
import { Random } from "./random.ts";
import * as damage from "./scenarios/damage.ts";
import * as kills from "./scenarios/kills.ts";
import { killRecords } from "./scenarios/records.ts";
import * as surroundings from "./scenarios/surroundings.ts";
import { type Check, Trial } from "./trial.ts";

export { type DrillName, DRILLS } from "./catalogue.ts";
export type { Check as DrillCheck } from "./trial.ts";

export interface DrillOptions {
  /** The folder of a store, which is only read. The default is a generated store. */
  readonly store?: string | undefined;
  /** Names from `DRILLS`. The default is all of them. */
  readonly only?: readonly string[] | undefined;
  /** Decides what is written and where each fault lands. The default is random. */
  readonly seed?: number | undefined;
  readonly onResult?: ((result: DrillResult) => unknown) | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface DrillResult {
  name: DrillName;
  ok: boolean;
  /** Opening the store after the fault, mending it and catching up, without the checks. */
  recoveryMs: number;
  checks: Check[];
}

export interface DrillReport {
  ok: boolean;
  seed: number;
  results: DrillResult[];
}

const SCENARIOS: Record<DrillName, (trial: Trial) => Promise<void>> = {
  "kill-writes": kills.killWrites,
  "kill-import": kills.killImport,
  "kill-indexing": kills.killIndexing,
  "kill-erasure": kills.killErasure,
  "kill-migration": kills.killMigration,
  "kill-restore": kills.killRestore,
  "kill-records": killRecords,
  "lost-projections": damage.lostProjections,
  "corrupt-projections": damage.corruptProjections,
  "damaged-log": damage.damagedLog,
  "full-disk": surroundings.fullDisk,
  "two-writers": surroundings.twoWriters,
  "changed-embedder": surroundings.changedEmbedder,
  "lost-device": damage.lostDevice,
};

const REMOVAL = { recursive: true, force: true, maxRetries: 3 };

export const newSeed = (): number => randomInt(1_000_000);

export function drillsNamed(only: readonly string[] | undefined): DrillName[] {
  const all = DRILLS.map(({ name }) => name);
  const unknown = only?.find((name) => !Object.hasOwn(SCENARIOS, name));
  if (unknown === undefined && only?.length !== 0)
    return all.filter((name) => only?.includes(name) ?? true);
  const fault = unknown === undefined ? "No drill is named" : `There is no drill "${unknown}"`;
  throw new AnnalsError("invalid_input", `${fault}. The drills are ${all.join(", ")}.`);
}

/**
 * Runs each drill on its own scratch copy of a store. It calls no model. A failed drill is a result,
 * not a rejection.
 *
 * @example
 * const { ok, seed, results } = await runDrills({ store: "./memory", only: ["kill-writes"] });
 */
export async function runDrills(options: DrillOptions = {}): Promise<DrillReport> {
  const { store, only, seed = newSeed(), onResult, signal: given, ...unknown } = options;
  const [stray] = Object.keys(unknown);
  if (stray !== undefined) throw new AnnalsError("invalid_input", `There is no option "${stray}".`);
  if (!Number.isSafeInteger(seed))
    throw new AnnalsError("invalid_input", "The seed must be a whole number.");
  const names = drillsNamed(only);
  const original = store === undefined ? undefined : resolve(store);
  if (original !== undefined && !existsSync(fileOf(original))) {
    throw new AnnalsError("store_unavailable", `There is no store at ${original}.`);
  }

  const signal = AbortSignal.any(given ? [given] : []);
  const scratch = await mkdtemp(join(tmpdir(), "annals-drill-"));
  try {
    const baseline = await prepareBaseline({ scratch, original, seed, signal }).catch(messageOf);
    const results: DrillResult[] = [];
    for (const name of names) {
      const result =
        typeof baseline === "string"
          ? unstarted(name, baseline)
          : await runDrill(name, baseline, join(scratch, name), seed, signal);
      if (signal.aborted) throw new AnnalsError("cancelled", "The drills were cancelled.");
      results.push(result);
      await onResult?.(result);
    }
    return { ok: results.every(({ ok }) => ok), seed, results };
  } finally {
    await rm(scratch, REMOVAL);
  }
}

const unstarted = (name: DrillName, detail: string): DrillResult => ({
  name,
  ok: false,
  recoveryMs: 0,
  checks: [{ claim: "a copy of the store is sound to begin with", ok: false, detail }],
});

async function runDrill(
  name: DrillName,
  baseline: Baseline,
  folder: string,
  seed: number,
  signal: AbortSignal,
): Promise<DrillResult> {
  const trial = new Trial(baseline, folder, new Random(seed, name), signal);
  try {
    await copyStore(baseline.store, trial.store);
    await SCENARIOS[name](trial);
  } catch (error) {
    trial.check("the drill runs to its end", [messageOf(error)]);
  }
  await rm(folder, REMOVAL);
  const { checks, recoveryMs } = trial;
  return { name, ok: checks.every(({ ok }) => ok), recoveryMs: Math.round(recoveryMs), checks };
}
