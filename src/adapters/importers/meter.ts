import { AnnalsError } from "../../domain/errors.ts";
import type { ImporterOptions } from "../../domain/ports/importer.ts";
import { chunkBytes } from "./bytes/chunks.ts";
import type { InputFile, Seekable, StreamedFile } from "./file-access.ts";
import { unreadable } from "./problems.ts";

export function throwIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw cancelled(signal);
}

const cancelled = (signal: AbortSignal) =>
  new AnnalsError("cancelled", "The import was cancelled. Run it again to carry on.", {
    cause: signal.reason,
  });

/** Stands between an import and its input: reports progress, and stops when cancelled. */
export class Meter {
  readonly #options: ImporterOptions;
  readonly #total: number | undefined;
  #read = 0;

  constructor(files: readonly InputFile[], options: ImporterOptions) {
    this.#options = options;
    this.#total = files.every((file) => "size" in file)
      ? files.reduce((total, { size }) => total + size, 0)
      : undefined;
  }

  /** Counts as read in full once closed, however much of it was skipped or read twice. */
  seekable(file: Seekable): Seekable {
    const end = this.#read + file.size;
    return {
      size: file.size,
      read: async (offset, length) => {
        const bytes = await file.read(offset, length);
        this.#advanceTo(Math.min(end, this.#read + bytes.length));
        throwIfCancelled(this.#options.signal);
        return bytes;
      },
      close: async () => {
        await file.close();
        if (!this.#options.signal?.aborted) this.#advanceTo(end);
      },
    };
  }

  async *stream({ name, chunks }: StreamedFile): AsyncGenerator<Uint8Array> {
    let iterator: AsyncIterator<unknown> | undefined;
    const pull = async () => {
      try {
        iterator ??= chunks[Symbol.asyncIterator]();
        return await this.#unlessCancelled(iterator.next());
      } catch (cause) {
        throw unreadable(name, cause);
      }
    };
    try {
      for (let next = await pull(); !next.done; next = await pull()) {
        const chunk: unknown = next.value;
        if (!(chunk instanceof Uint8Array)) {
          throw new AnnalsError("invalid_input", `Cannot import ${name}: it must stream bytes.`);
        }
        for (let offset = 0; offset < chunk.length; offset += chunkBytes) {
          // Copied, because a producer may fill the same buffer again.
          const piece = new Uint8Array(chunk.subarray(offset, offset + chunkBytes));
          this.#advanceTo(this.#read + piece.length);
          yield piece;
        }
      }
    } finally {
      // Not awaited: the producer may be stalled.
      void Promise.resolve(iterator?.return?.()).catch(() => {});
    }
  }

  #advanceTo(read: number): void {
    if (read <= this.#read) return;
    this.#read = read;
    this.#options.onBytes?.(read, this.#total);
  }

  #unlessCancelled<T>(work: Promise<T>): Promise<T> {
    const { signal } = this.#options;
    if (!signal) return work;
    return new Promise((resolve, reject) => {
      const cancel = () => reject(cancelled(signal));
      if (signal.aborted) cancel();
      signal.addEventListener("abort", cancel);
      void work.then(resolve, reject).finally(() => signal.removeEventListener("abort", cancel));
    });
  }
}
