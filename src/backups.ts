import { type Repaired, repairStream } from "./actors/merging/repair.ts";
import { type Restored, restoreStream } from "./actors/merging/restore.ts";
import { NOTHING_MERGED, type Pages, sumOfMerges } from "./actors/merging/staged-merge.ts";
import { pagesOfStreams } from "./actors/upkeep.ts";
import { audit, auditStream, type Problem } from "./auditing.ts";
import type { Sealed } from "./domain/codec.ts";
import type { Forgotten } from "./domain/commands/forget.ts";
import { AnnalsError, closed, toAnnalsError } from "./domain/errors.ts";
import { streamOf, type ScopeKeys } from "./domain/keys.ts";
import type { ByteSource } from "./domain/ports/archive.ts";
import { addTo, unique } from "./domain/values.ts";
import { readLogFile } from "./log-files.ts";
import type { BackupOptions, RestoreOptions } from "./options.ts";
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
    for (const [stream, pages] of streams) {
      const command = restoreStream(runtime.services, stream, pages, signal);
      const restored = await runtime.submit(stream, {}, command, { scrubs: true });
      total = { ...sumOfMerges(total, restored), events: total.events + restored.events };
      if (restored.events > 0) changed.push(stream);
    }

    tell("indexing");
    const problems: Problem[] = [];
    for (const stream of changed) {
      signal.throwIfAborted();
      problems.push(
        ...(await auditStream(runtime, stream)).flaws.map((flaw) => ({ ...flaw, stream })),
      );
      if (options.wait ?? true) await runtime.catchUp(stream);
    }
    return { scopes: streams.size, ...total, problems };
  });
}

export function repair(
  host: ScopeHost,
  source: ByteSource,
  options: RestoreOptions,
): Promise<RepairReport> {
  const { runtime } = host;
  return withVerified(host, source, options, async ({ streams, signal, tell }) => {
    const { store } = runtime.services;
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
      const pages = streams.get(stream) ?? async function* () {};
      report.repaired.push({
        stream,
        ...(await repairStream(runtime.services, stream, pages, signal)),
      });
      await runtime.unload(stream);
    }
    tell("indexing");
    for (const stream of (options.wait ?? true) ? damaged : []) await runtime.catchUp(stream);
    return { ...report, problems: (await audit(runtime, {})).problems };
  });
}

interface Verified {
  readonly streams: ReadonlyMap<string, Pages>;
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
    const spooled = new Map<string, (() => Promise<string>)[]>();
    let totalEvents = 0;
    for await (const { stream, events } of readLogFile(platform, source, passphrase)) {
      signal.throwIfAborted();
      const flaw = events.find((event) => event.flaw)?.flaw;
      if (flaw)
        throw new AnnalsError(
          "file_damaged",
          `The backup's log of stream ${stream} is damaged. ${flaw.message}`,
        );
      addTo(
        spooled,
        stream,
        await spool.add(
          JSON.stringify(events.map(({ stored: { envelope, body } }) => ({ envelope, body }))),
        ),
      );
      onProgress?.({ stage: "verifying", events: (totalEvents += events.length) });
    }

    let events = 0;
    const tell = (stage: RestoreProgress["stage"]) =>
      onProgress?.({ stage, events: Math.min(events, totalEvents), totalEvents });
    const pagesOf = (readers: readonly (() => Promise<string>)[]): Pages =>
      async function* () {
        for (const read of readers) {
          const page = JSON.parse(await read()) as Sealed[];
          yield page;
          events += page.length;
          tell("merging");
        }
      };
    const streams = new Map(Array.from(spooled, ([stream, readers]) => [stream, pagesOf(readers)]));
    return await use({ streams, signal, tell });
  } catch (cause) {
    if (closing.aborted) throw closed();
    if (signal.aborted)
      throw new AnnalsError(
        "cancelled",
        "Cancelled. Each scope is whole or untouched, so it can be run again.",
        { cause },
      );
    throw toAnnalsError(cause);
  } finally {
    await spool.close();
  }
}
