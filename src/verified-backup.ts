/** A backup that has been read, checked and spooled, so that it can be gone through more than once. */
import type { Pages } from "./actors/merging/staged-merge.ts";
import type { RestoreProgress } from "./backups.ts";
import type { Sealed } from "./domain/codec.ts";
import { AnnalsError, closed, toAnnalsError } from "./domain/errors.ts";
import { isLive } from "./domain/events.ts";
import type { ScopeKeys } from "./domain/keys.ts";
import type { ByteSource, Spool } from "./domain/ports/bytes.ts";
import { type CheckedPage, readLogFile, whileSound } from "./log-files.ts";
import type { RestoreOptions } from "./options.ts";
import type { ScopeHost } from "./scope-access.ts";

interface Verified {
  readonly streams: ReadonlyMap<string, { pages: Pages; keys: ScopeKeys | undefined }>;
  readonly signal: AbortSignal;
  tell(this: void, stage: RestoreProgress["stage"]): void;
}

/** Reads and checks the whole backup before `use` may change anything. */
export async function withVerified<T>(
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
