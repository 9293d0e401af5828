import { setTimeout as delay } from "node:timers/promises";
import type { Coverage, DownloadProgress, Jobs, Scope } from "../../index.ts";
import type { Progress, Step } from "./terminal/progress.ts";
import { count, megabytes, numeral } from "./views/words.ts";

type Watched = Pick<Scope, "coverage" | "jobs">;

const POLL_MS = 200;

/** Turns the engine's background work into progress. */
export class WorkMeter {
  readonly #progress: Progress;
  readonly #byMeaning: boolean;
  #isDownloading = false;
  #mostPending = 0;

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

  async follow<Result>(work: Promise<Result>, scope: Watched): Promise<Result> {
    const ended = new AbortController();
    // Polling stops by rejecting, and a real fault in it is met again by the last reading.
    const polling = this.#poll(scope, ended.signal).catch(() => {});
    try {
      return await work;
    } finally {
      ended.abort();
      await polling;
      this.#progress.clear();
    }
  }

  async #poll(scope: Watched, signal: AbortSignal): Promise<never> {
    for (;;) {
      await delay(POLL_MS, undefined, { signal });
      const [coverage, jobs] = [await scope.coverage(), await scope.jobs()];
      // Indexing and judging wait for the model, so the download is the one to watch.
      if (this.#isDownloading && coverage.semantic.reason === undefined) continue;
      this.#progress.show(jobs.pending > 0 ? this.#learning(jobs) : this.#indexing(coverage));
    }
  }

  /** A job may leave others behind it, so what is shown is how many are left, and not a total. */
  #learning({ pending, failed }: Jobs): Step {
    this.#mostPending = Math.max(this.#mostPending, pending);
    const failures = failed.length > 0 ? `, ${numeral(failed.length)} failed` : "";
    return {
      label: "Learning",
      fraction: 1 - pending / this.#mostPending,
      detail: `${count(pending, "job")} left${failures}`,
    };
  }

  #indexing({ lexical, semantic }: Coverage): Step {
    const { indexed, total, complete } = this.#byMeaning && !semantic.reason ? semantic : lexical;
    if (complete) return { label: "Finishing", detail: "summaries, and the rest of the store" };
    return {
      label: "Indexing",
      fraction: indexed / total,
      detail: `${numeral(indexed)} of ${numeral(total)}`,
    };
  }
}
