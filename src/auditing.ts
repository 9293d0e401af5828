import type { Runtime } from "./actors/runtime.ts";
import { pagesOfStreams } from "./actors/upkeep.ts";
import type { Flaw } from "./domain/chain-check.ts";
import { AnnalsError } from "./domain/errors.ts";
import type { Head } from "./domain/head.ts";
import { holdsRecords, type ScopeKeys, streamOf } from "./domain/keys.ts";
import { formatHead, parseHead, type SavedHead } from "./domain/saved-head.ts";
import { defined } from "./domain/values.ts";
import type { AuditOptions } from "./options.ts";
import { auditLog, type LogAudit } from "./projections/audit/log.ts";
import { auditProjections } from "./projections/audit/projections.ts";
import { quarantine } from "./projections/audit/quarantine.ts";
import { ScopeReader } from "./projections/browse/reader.ts";
import { Scrubber } from "./projections/scrubber.ts";

export interface Audit {
  ok: boolean;
  /** How many were verified. */
  events: number;
  /** Keep it elsewhere, and give it to a later audit to find a cut or rewritten log. */
  head: string;
  /** For each stream, its first bad event comes first. */
  problems: Problem[];
  /** Projections that were behind or changing, and so were not compared. */
  unchecked: string[];
}

export interface Problem extends Flaw {
  readonly stream?: string;
  /** Absent if its keys are forgotten or cannot be read. */
  readonly scope?: ScopeKeys;
}

const MAX_PROBLEMS_PER_STREAM = 100;

export async function audit(runtime: Runtime, { scope, head }: AuditOptions): Promise<Audit> {
  const { store } = runtime.services;
  const only = scope && streamOf(scope);
  const saved: SavedHead = head === undefined ? new Map() : parseHead(head);
  const unseen = new Set([...saved.keys()].filter((stream) => (only ?? stream) === stream));

  await store.recordTables?.restoreMissing();
  const report = { events: 0, problems: [] as Problem[], unchecked: [] as string[] };
  const ends = new Map<string, Head>();
  for await (const stream of only ? [only] : pagesOfStreams((page) => store.log.streams(page))) {
    const found = await auditStream(runtime, stream);
    if (found.head?.seq === 0 && found.flaws.length === 0) continue;
    unseen.delete(stream);
    if (found.head) ends.set(stream, found.head);
    const flaws = [...found.flaws, ...(await compareWithSaved(runtime, stream, saved.get(stream)))];
    report.events += found.events;
    report.unchecked.push(...found.unchecked.map((name) => `${name} of stream ${stream}`));
    report.problems.push(...(await problemsOf(runtime, stream, flaws, scope)));
  }
  for (const stream of unseen) {
    const message = `Stream ${stream} had ${saved.get(stream)?.seq} events when the head was saved, and is gone.`;
    report.problems.push(defined({ code: "stream_missing", message, stream, scope } as const));
  }
  if (store.recordTables && (!only || holdsRecords(only)))
    report.problems = report.problems.concat(await problemsInTables(runtime, scope));
  return { ok: report.problems.length === 0, head: formatHead(ends), ...report };
}

/** They name no stream, because none is damaged, and a repair must pass them by. */
async function problemsInTables(runtime: Runtime, only?: ScopeKeys): Promise<Problem[]> {
  const { differencesIn } = await import("./actors/records/adoption-survey.ts");
  const problems: Problem[] = [];
  for await (const { scope, flaws } of differencesIn(runtime.services, only)) {
    for (const flaw of flaws.slice(0, MAX_PROBLEMS_PER_STREAM))
      problems.push(defined({ ...flaw, scope }));
  }
  return problems;
}

/** Says which scope a stream's flaws are in, if that can still be read. */
export async function problemsOf(
  runtime: Runtime,
  stream: string,
  flaws: readonly Flaw[],
  knownScope?: ScopeKeys,
): Promise<Problem[]> {
  if (flaws.length === 0) return [];
  const reader = new ScopeReader(runtime.services.store.log, stream, 0);
  const scope = knownScope ?? (await reader.keys().catch(() => undefined));
  return flaws.slice(0, MAX_PROBLEMS_PER_STREAM).map((flaw) => defined({ ...flaw, stream, scope }));
}

/** Also puts the stream in quarantine, or lifts that. */
export async function auditStream(
  runtime: Runtime,
  stream: string,
): Promise<Omit<LogAudit, "head"> & { head?: Head; unchecked: string[] }> {
  const { store, breathe } = runtime.services;
  try {
    const log = await auditLog(store.log, stream, breathe);
    await quarantine(store, stream, log.flaws);
    if (log.flaws.length > 0) return { ...log, unchecked: [] };
    // An unfinished scrub is due anyway, and until it is done the indexes differ from the log.
    await new Scrubber(store, stream, runtime.services.recent).finish();
    return { ...log, ...(await auditProjections(store, stream, breathe)) };
  } catch (error) {
    if (!(error instanceof AnnalsError) || error.code !== "store_damaged") throw error;
    const isHeadSound = await store.log.head(stream).then(Boolean, () => false);
    const flaws = [
      { code: isHeadSound ? "unreadable" : "head_altered", message: error.message } as const,
    ];
    // Without a sound head this cannot be noted, and nothing can be written anyway.
    await quarantine(store, stream, flaws).catch(() => undefined);
    return { events: 0, flaws, unchecked: [] };
  }
}

async function compareWithSaved(
  runtime: Runtime,
  stream: string,
  saved: Pick<Head, "seq" | "hash"> | undefined,
): Promise<Flaw[]> {
  if (!saved) return [];
  const { seq } = saved;
  const [then] = await runtime.services.store.log.lookUp(stream, { seqs: [seq] });
  if (then?.hash === saved.hash) return [];
  return then
    ? [
        {
          code: "chain_rewritten",
          seq,
          message: `The log up to event ${seq} is not the one that the head was saved from.`,
        },
      ]
    : [
        {
          code: "tail_missing",
          seq,
          message: `The log had reached event ${seq} when the head was saved, and no longer does.`,
        },
      ];
}
