import { haveDiverged } from "./actors/merging/divergence.ts";
import { type Repaired, repairStream } from "./actors/merging/repair.ts";
import { type Restored, restoreStream } from "./actors/merging/restore.ts";
import { NOTHING_MERGED, sumOfMerges } from "./actors/merging/staged-merge.ts";
import { pagesOfStreams } from "./actors/upkeep.ts";
import { audit, auditStream, type Problem, problemsOf } from "./auditing.ts";
import type { Forgotten } from "./domain/commands/forget.ts";
import { AnnalsError } from "./domain/errors.ts";
import { streamOf, type ScopeKeys } from "./domain/keys.ts";
import type { ByteSource } from "./domain/ports/bytes.ts";
import { unique } from "./domain/values.ts";
import type { BackupOptions, RepairOptions, RestoreOptions } from "./options.ts";
import { ScopeReader } from "./projections/browse/reader.ts";
import { writeLog } from "./projections/browse/write-log.ts";
import type { ScopeHost } from "./scope-access.ts";
import { streamOfBytes, streamOfText } from "./streams.ts";
import { withVerified } from "./verified-backup.ts";

/** What a restore added. */
export interface RestoreReport {
  /** How many the backup holds. */
  scopes: number;
  events: number;
  conversations: number;
  messages: number;
  memories: number;
  /** Messages and memories that were here already. */
  unchanged: number;
  /** Messages and memories that stay out, because they were forgotten here. */
  forgotten: number;
  /** What was here, and had been forgotten before the backup was made. */
  erased: Forgotten;
  /** From an audit of the scopes that changed. */
  problems: Problem[];
}

export interface RepairReport {
  repaired: ({ stream: string } & Repaired)[];
  /** Where the damaged store was copied to first. Forgetting does not reach it. */
  original?: string;
  /** From an audit afterwards. */
  problems: Problem[];
}

export interface RestoreProgress {
  readonly stage: "verifying" | "merging" | "indexing";
  readonly events: number;
  /** Unknown until the file has been verified. */
  readonly totalEvents?: number;
}

const DIVERGED = {
  code: "diverged",
  message:
    "This scope's records have changed both here and where the backup was made, so it was left as it is. Restore into a new store to see the backup's.",
} as const;

/** The `age` command's own: about a second, and 256 MB. */
const DEFAULT_WORK_FACTOR = 18;

export function logOf(
  { runtime }: ScopeHost,
  scope: ScopeKeys | undefined,
): ReadableStream<Uint8Array> {
  const { store, clock, breathe } = runtime.services;
  const streams = scope ? [streamOf(scope)] : pagesOfStreams((page) => store.log.streams(page));
  return streamOfText(writeLog(store, streams, clock.now().toISOString(), breathe));
}

export function backup(
  host: ScopeHost,
  { passphrase, scope, workFactor = DEFAULT_WORK_FACTOR }: BackupOptions,
) {
  const plain = logOf(host, scope);
  async function* encrypted() {
    const { encrypt } = await import("./adapters/backups/age.ts");
    yield* await encrypt(plain, passphrase, workFactor);
  }
  return streamOfBytes(encrypted());
}

export function restore(
  host: ScopeHost,
  source: ByteSource,
  options: RestoreOptions,
): Promise<RestoreReport> {
  const { runtime } = host;
  return withVerified(host, source, options, async ({ streams, signal, tell }) => {
    let total: Restored = { ...NOTHING_MERGED, events: 0 };
    const changed: string[] = [];
    const problems: Problem[] = [];
    for (const [stream, { pages, keys }] of streams) {
      const command = restoreStream(runtime.services, stream, pages, signal);
      // Subscribers are told these keys for any write that is committed in the same group.
      const scope = keys ?? (await new ScopeReader(runtime.services.store.log, stream, 0).keys());
      const restored = await runtime.submit(stream, scope ?? {}, command, { scrubs: true });
      if (restored.hasDiverged) problems.push(...(await problemsOf(runtime, stream, [DIVERGED])));
      total = { ...sumOfMerges(total, restored), events: total.events + restored.events };
      if (restored.events > 0) changed.push(stream);
    }

    tell("indexing");
    for (const stream of changed) {
      signal.throwIfAborted();
      const { flaws } = await auditStream(runtime, stream);
      problems.push(...(await problemsOf(runtime, stream, flaws)));
      if (options.wait ?? true) await runtime.catchUp(stream);
    }
    return { scopes: streams.size, ...total, problems };
  });
}

export function repair(
  host: ScopeHost,
  source: ByteSource,
  options: RepairOptions,
): Promise<RepairReport> {
  const { runtime } = host;
  return withVerified(host, source, options, async ({ streams, signal, tell }) => {
    const { store } = runtime.services;
    const { acceptLoss = false } = options;
    const { problems } = await audit(runtime, {});
    const damaged = unique(
      problems.flatMap(({ code, stream }) =>
        code !== "projection_altered" && stream ? [stream] : [],
      ),
    );
    if (damaged.length === 0) return { repaired: [], problems };
    if (!store.keepCopy) {
      throw new AnnalsError(
        "invalid_input",
        "This store cannot keep a copy of itself, so it is not repaired in place. Restore into a new one.",
      );
    }

    const report: RepairReport = { repaired: [], original: await store.keepCopy(), problems: [] };
    for (const stream of damaged) {
      const saved = streams.get(stream)?.pages;
      // A stream too damaged to compare is taken to be the backup's.
      const isOther = saved && (await haveDiverged(store.log, stream, saved).catch(() => false));
      const pages = saved && !isOther ? saved : async function* () {};
      report.repaired.push({
        stream,
        ...(await repairStream(runtime.services, stream, pages, { acceptLoss, signal })),
      });
      await runtime.unload(stream);
    }
    tell("indexing");
    for (const stream of (options.wait ?? true) ? damaged : []) await runtime.catchUp(stream);
    return { ...report, problems: (await audit(runtime, {})).problems };
  });
}
