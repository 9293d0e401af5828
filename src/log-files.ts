/** Reading a log file or a backup. */
import { ChainCheck, type Checked } from "./domain/chain-check.ts";
import { AnnalsError, messageOf } from "./domain/errors.ts";
import { isKnown } from "./domain/events.ts";
import type { Head } from "./domain/head.ts";
import { LogFileReader, type LoggedEvent } from "./domain/log-file.ts";
import type { ByteSource } from "./domain/ports/archive.ts";
import type { Platform } from "./open.ts";
import { PAGE } from "./projections/log-view.ts";
import { streamOfBytes } from "./streams.ts";

/** Several times the largest message, however it is escaped. */
const MAX_LINE_LENGTH = 2 ** 28;

export interface CheckedPage {
  readonly stream: string;
  readonly events: readonly (Checked & Pick<LoggedEvent, "stored">)[];
  /** What the stream adds up to at the end of this page. */
  readonly head: Head;
}

/** A file's events in pages of one stream, each checked against its chain. Throws if the file's shape is wrong. */
export async function* readLogFile(
  platform: Platform,
  source: ByteSource,
  passphrase: string | undefined,
): AsyncGenerator<CheckedPage> {
  const bytes = bytesOf(platform, source);
  const plain =
    passphrase === undefined
      ? bytes
      : (await import("./adapters/backups/age.ts")).decrypt(streamOfBytes(bytes), passphrase);
  const reader = new LogFileReader();
  let page:
    | { stream: string; check: ChainCheck; events: CheckedPage["events"][number][]; length: number }
    | undefined;
  const take = (): CheckedPage[] => {
    if (!page || page.events.length === 0) return [];
    page.length = 0;
    return [{ stream: page.stream, events: page.events.splice(0), head: page.check.head }];
  };

  try {
    for await (const line of linesOf(plain)) {
      const logged = reader.take(line);
      if (!logged) continue;
      const { stream, stored } = logged;
      if (stream !== page?.stream) {
        yield* take();
        page = { stream, check: new ChainCheck(stream), events: [], length: 0 };
      }
      const checked = page.check.see(stored);
      if (checked.event && !isKnown(checked.event)) {
        throw new AnnalsError(
          "store_too_new",
          `The file holds an event (${checked.event.type}) from a newer Annals. Upgrade Annals.`,
        );
      }
      page.events.push({ ...checked, stored });
      page.length += line.length;
      if (page.events.length >= PAGE.limit || page.length >= PAGE.maxLength) yield* take();
    }
    // The last page comes first, so that a flaw in it is named before any miscount that it causes.
    yield* take();
    reader.finish();
  } finally {
    await bytes.return(undefined).catch(() => undefined);
  }
}

async function* bytesOf(platform: Platform, source: ByteSource): AsyncGenerator<Uint8Array> {
  try {
    if (source instanceof Uint8Array) yield source;
    else if (typeof source === "string") yield* platform.readFile(source);
    else yield* source instanceof Blob ? source.stream() : source;
  } catch (cause) {
    throw cause instanceof AnnalsError
      ? cause
      : new AnnalsError("file_unreadable", `The file cannot be read: ${messageOf(cause)}.`, {
          cause,
        });
  }
}

async function* linesOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let partial = "";
  for await (const chunk of chunks) {
    const [first = "", ...rest] = decoder.decode(chunk, { stream: true }).split("\n");
    partial += first;
    for (const line of rest) {
      yield partial;
      partial = line;
    }
    if (partial.length > MAX_LINE_LENGTH)
      throw new AnnalsError("file_damaged", "The file has a line that does not end.");
  }
  yield partial + decoder.decode();
}
