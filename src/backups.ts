import { haveDiverged } from "./actors/merging/divergence.ts";
import { type Repaired, repairStream } from "./actors/merging/repair.ts";
import { type Restored, restoreStream } from "./actors/merging/restore.ts";
import { NOTHING_MERGED, type Pages, sumOfMerges } from "./actors/merging/staged-merge.ts";
import { pagesOfStreams } from "./actors/upkeep.ts";
import { audit, auditStream, type Problem, problemsOf } from "./auditing.ts";
import type { Sealed } from "./domain/codec.ts";
import type { Forgotten } from "./domain/commands/forget.ts";
import { AnnalsError, closed, toAnnalsError } from "./domain/errors.ts";
import { isLive } from "./domain/events.ts";
import { streamOf, type ScopeKeys } from "./domain/keys.ts";
import type { ByteSource, Spool } from "./domain/ports/archive.ts";
import { unique } from "./domain/values.ts";
import { type CheckedPage, readLogFile, whileSound } from "./log-files.ts";
import type { BackupOptions, RepairOptions, RestoreOptions } from "./options.ts";
import { ScopeReader } from "./projections/browse/reader.ts";
import { writeLog } from "./projections/browse/write-log.ts";
import type { ScopeHost } from "./scope-access.ts";
import { streamOfBytes, streamOfText } from "./streams.ts";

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

interface Verified {
  readonly streams: ReadonlyMap<string, { pages: Pages; keys: ScopeKeys | undefined }>;
  readonly signal: AbortSignal;
  tell(this: void, stage: RestoreProgress["stage"]): void;
}

/** Reads and checks the whole backup before `use` may change anything. */
async function withVerified<T>(
  { platform, closing }: ScopeHost,
  source: ByteSource,
  { passphrase, onProgress, signal: cancelling }: RestoreOptions,
  use: (verified: Verified) => Promise<T>,
): Promise<T> {
  const signal = cancelling ? AbortSignal.any([cancelling, closing]) : closing;
  const spool = await platform.spool();
  try {
    const progress = { events: 0, totalEvents: 0 };
    const spooled = await spoolAll(
      whileSound(readLogFile(platform, source, passphrase, signal)),
      spool,
      (count) => onProgress?.({ stage: "verifying", events: (progress.totalEvents += count) }),
    );

    const tell = (stage: RestoreProgress["stage"]) => onProgress?.({ stage, ...progress });
    const pagesOf = ({ readers }: Spooled): Pages =>
      async function* () {
        for (const read of readers) {
          const page = JSON.parse(await read()) as Sealed[];
          yield page;
          // A merge that is overtaken goes through its pages again.
          progress.events = Math.min(progress.events + page.length, progress.totalEvents);
          tell("merging");
        }
      };
    const streams = new Map(
      Array.from(spooled, ([stream, held]) => [stream, { pages: pagesOf(held), keys: held.keys }]),
    );
    return await use({ streams, signal, tell });
  } catch (cause) {
    if (closing.aborted) throw closed();
    throw signal.aborted ? cancelled(cause) : toAnnalsError(cause);
  } finally {
    await spool.close();
  }
}

interface Spooled {
  readonly readers: (() => Promise<string>)[];
  keys?: ScopeKeys;
}

async function spoolAll(
  pages: AsyncIterable<CheckedPage>,
  spool: Spool,
  onEvents: (count: number) => void,
): Promise<Map<string, Spooled>> {
  const spooled = new Map<string, Spooled>();
  for await (const { stream, events } of pages) {
    const held = spooled.get(stream) ?? { readers: [] };
    spooled.set(stream, held);
    for (const { event } of events)
      if (event && isLive(event, "scope.named")) held.keys = event.body.keys;
    const sealed = events.map(({ stored: { envelope, body } }) => ({ envelope, body }));
    held.readers.push(await spool.add(JSON.stringify(sealed)));
    onEvents(events.length);
  }
  return spooled;
}

const cancelled = (cause: unknown): AnnalsError =>
  new AnnalsError(
    "cancelled",
    "Cancelled. Each scope is whole or untouched, so it can be run again.",
    { cause },
  );
