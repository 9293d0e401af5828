/** Reading what a host gives as a file: a path, bytes, a `Blob` or a stream. */
import { asUtf8 } from "./adapters/importers/bytes/encoding.ts";
import { Peekable } from "./adapters/importers/bytes/peekable.ts";
import { AnnalsError, messageOf } from "./domain/errors.ts";
import type { ByteSource } from "./domain/ports/bytes.ts";
import type { Platform } from "./platform.ts";

/** Several times the largest message, however it is escaped. */
const MAX_LINE_LENGTH = 2 ** 28;

export async function* bytesOf(platform: Platform, source: ByteSource): AsyncGenerator<Uint8Array> {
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

/** Gives up at once when aborted, even on a source that has stalled. */
export async function* untilAborted(
  chunks: AsyncGenerator<Uint8Array>,
  signal: AbortSignal | undefined,
): AsyncGenerator<Uint8Array> {
  let giveUp: ((reason: unknown) => void) | undefined;
  const onAbort = () => giveUp?.(signal?.reason);
  signal?.addEventListener("abort", onAbort);
  try {
    for (;;) {
      signal?.throwIfAborted();
      const next = await new Promise<IteratorResult<Uint8Array>>((resolve, reject) => {
        giveUp = reject;
        chunks.next().then(resolve, reject);
      });
      if (next.done) return;
      yield next.value;
    }
  } finally {
    signal?.removeEventListener("abort", onAbort);
    chunks.return(undefined).catch(() => undefined);
  }
}

export async function* linesOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let partial = "";
  // Windows PowerShell saves redirected output as UTF-16.
  for await (const chunk of asUtf8(new Peekable(chunks))) {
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
