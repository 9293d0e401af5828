import { setTimeout as delay } from "node:timers/promises";
import type { Coverage, DownloadProgress, Scope } from "../../index.ts";
import type { Progress } from "./terminal/progress.ts";
import { megabytes, numeral } from "./views/words.ts";

const POLL_MS = 200;

/** Turns the engine's background work into progress. */
export class WorkMeter {
  readonly #progress: Progress;
  readonly #byMeaning: boolean;
  #isDownloading = false;

  constructor(progress: Progress, { byMeaning }: { byMeaning: boolean }) {
    this.#progress = progress;
    this.#byMeaning = byMeaning;
  }

  downloading({ loadedBytes, totalBytes }: DownloadProgress): void {
    this.#isDownloading = loadedBytes < totalBytes;
    this.#progress.show({
      label: "Downloading the model",
      fraction: loadedBytes / totalBytes,
      detail: `${megabytes(loadedBytes)} of ${megabytes(totalBytes)}, once`,
    });
  }

  /** Resolves to the coverage that the work leaves. */
  async follow(work: Promise<void>, scope: Scope): Promise<Coverage> {
    const ended = new AbortController();
    // Polling stops by rejecting, and a real fault in it is met again by the last reading.
    const polling = this.#poll(scope, ended.signal).catch(() => {});
    try {
      await work;
    } finally {
      ended.abort();
      await polling;
      this.#progress.clear();
    }
    return scope.coverage();
  }

  async #poll(scope: Scope, signal: AbortSignal): Promise<never> {
    for (;;) {
      await delay(POLL_MS, undefined, { signal });
      const { lexical, semantic } = await scope.coverage();
      // Indexing waits for the model, so the download is the one to watch.
      if (this.#isDownloading && semantic.reason === undefined) continue;
      const { indexed, total, complete } = this.#byMeaning && !semantic.reason ? semantic : lexical;
      this.#progress.show(
        complete
          ? { label: "Indexing", detail: "finishing the rest of the store" }
          : {
              label: "Indexing",
              fraction: indexed / total,
              detail: `${numeral(indexed)} of ${numeral(total)}`,
            },
      );
    }
  }
}
