/** Reading a log file or a backup. */
import { bytesOf, linesOf, untilAborted } from "./byte-sources.ts";
import { ChainCheck, type Checked } from "./domain/chain-check.ts";
import { AnnalsError } from "./domain/errors.ts";
import { isKnown } from "./domain/events.ts";
import type { Head } from "./domain/head.ts";
import { LogFileReader, type LoggedEvent } from "./domain/log-file.ts";
import type { ByteSource } from "./domain/ports/bytes.ts";
import type { Platform } from "./platform.ts";
import { LostBodies } from "./projections/audit/lost-bodies.ts";
import { PAGE } from "./projections/log-view.ts";
import { streamOfBytes } from "./streams.ts";

export interface CheckedPage {
  readonly stream: string;
  readonly events: readonly (Checked & Omit<LoggedEvent, "stream">)[];
  /** What the stream adds up to at the end of this page. */
  readonly head: Head;
}

/** A file's events in pages of one stream, each checked against its chain. Throws if the file's shape is wrong. */
export async function* readLogFile(
  platform: Platform,
  source: ByteSource,
  passphrase: string | undefined,
  signal?: AbortSignal,
): AsyncGenerator<CheckedPage> {
  const bytes = untilAborted(bytesOf(platform, source), signal);
  const plain =
    passphrase === undefined
      ? bytes
      : (await import("./adapters/backups/age.ts")).decrypt(streamOfBytes(bytes), passphrase);
  const reader = new LogFileReader();
  let pager: Pager | undefined;
  try {
    for await (const line of linesOf(plain)) {
      signal?.throwIfAborted();
      const logged = reader.take(line);
      if (!logged) continue;
      if (logged.stream !== pager?.stream) {
        yield* pager?.take() ?? [];
        pager = new Pager(logged.stream);
      }
      pager.add(logged, line.length);
      if (pager.isFull) yield* pager.take();
    }
    reader.finish();
    yield* pager?.take() ?? [];
  } catch (error) {
    // What was read comes first, so that a flaw in it is named before any miscount that it causes.
    yield* pager?.take() ?? [];
    throw error;
  } finally {
    // Not awaited: a source that has stalled would never answer.
    bytes.return(undefined).catch(() => undefined);
  }
}

/** Passes pages on, and throws at the first flaw, or at the end of a stream that has lost a body. */
export async function* whileSound(pages: AsyncIterable<CheckedPage>): AsyncGenerator<CheckedPage> {
  let [stream, lost] = ["", new LostBodies()];
  const damaged = (why: string) =>
    new AnnalsError("file_damaged", `The file's log of stream ${stream} is damaged. ${why}`);
  const endStream = () => {
    const [event] = lost.find();
    if (event) throw damaged(`Event ${event.seq} has lost its body, and was not forgotten.`);
  };

  for await (const page of pages) {
    if (page.stream !== stream) {
      endStream();
      [stream, lost] = [page.stream, new LostBodies()];
    }
    for (const { event, flaw } of page.events) {
      if (flaw) throw damaged(flaw.message);
      if (event) lost.see(event);
    }
    // An erasure that overtook the writing spread through bodies that are still in the file, so
    // its reach is left to the audit that follows the merge.
    if (page.events.some(({ isLate }) => isLate)) lost = new LostBodies();
    yield page;
  }
  endStream();
}

/** Checks one stream's events, and gathers them into pages. */
class Pager {
  readonly stream: string;
  readonly #check: ChainCheck;
  readonly #events: CheckedPage["events"][number][] = [];
  #length = 0;

  constructor(stream: string) {
    this.stream = stream;
    this.#check = new ChainCheck(stream);
  }

  get isFull(): boolean {
    return this.#events.length >= PAGE.limit || this.#length >= PAGE.maxLength;
  }

  add({ stored, isLate }: LoggedEvent, length: number): void {
    const checked = this.#check.see(stored);
    if (checked.event && !checked.flaw && !isKnown(checked.event)) {
      throw new AnnalsError(
        "store_too_new",
        `The file holds an event (${checked.event.type}) from a newer Annals. Upgrade Annals.`,
      );
    }
    this.#events.push({ ...checked, stored, isLate });
    this.#length += length;
  }

  /** The page so far, unless it is empty. */
  take(): CheckedPage[] {
    if (this.#events.length === 0) return [];
    this.#length = 0;
    return [{ stream: this.stream, events: this.#events.splice(0), head: this.#check.head }];
  }
}
