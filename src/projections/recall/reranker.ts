import * as Effect from "effect/Effect";
import { AnnalsError, messageOf } from "../../domain/errors.ts";
import type { Reranker } from "../../domain/ports/reranker.ts";

/** A turn goes on in the order that it has sooner than wait longer than this. */
const TIMEOUT_MS = 10_000;

/** A reranker whose answers are checked. It fails with `reranker_unavailable`, or `closed`. */
export class CheckedReranker {
  readonly destination: string | undefined;
  readonly #reranker: Reranker;
  /** Absent once there is nothing to load. */
  #loadWaitMs: number | undefined;
  #loading: Promise<unknown> | undefined;

  /** `loadWaitMs` is for a model that its first call loads: how long callers wait for that. */
  constructor(reranker: Reranker, loadWaitMs?: number) {
    this.#reranker = reranker;
    this.#loadWaitMs = loadWaitMs;
    this.destination = reranker.destination;
  }

  async scores(query: string, texts: readonly string[]): Promise<number[]> {
    if (texts.length === 0) return [];
    if (this.#loadWaitMs !== undefined) await (this.#loading ??= this.#load(this.#loadWaitMs));
    return this.#within(TIMEOUT_MS, `took over ${TIMEOUT_MS / 1000} s to answer`, (signal) =>
      this.#rerank(query, texts, signal),
    );
  }

  /** The load outlasts the wait, or a slow download would never end. Meanwhile calls fail at once. */
  #load(waitMs: number): Promise<unknown> {
    const loaded = this.#rerank("ready", ["ready"], new AbortController().signal)
      .then(() => (this.#loadWaitMs = undefined))
      .finally(() => (this.#loading = undefined));
    return this.#within(waitMs, "is still downloading or loading", () => loaded);
  }

  async #rerank(query: string, texts: readonly string[], signal: AbortSignal): Promise<number[]> {
    let scores: number[];
    try {
      scores = await this.#reranker.rerank(query, [...texts], { signal });
    } catch (cause) {
      throw isExplained(cause) ? cause : this.#failure(`failed: ${messageOf(cause)}`, cause);
    }
    if (!Array.isArray(scores) && !ArrayBuffer.isView(scores))
      throw this.#failure("gave no list of scores");
    const list = Array.from(scores);
    if (list.length !== texts.length)
      throw this.#failure(`gave ${list.length} scores for ${texts.length} texts`);
    if (!list.every(Number.isFinite))
      throw this.#failure("gave a score that is not a finite number");
    return list;
  }

  /** Gives up on time even if the work ignores its signal. */
  #within<T>(duration: number, lateness: string, work: (signal: AbortSignal) => Promise<T>) {
    return Effect.tryPromise({ try: work, catch: (cause) => cause }).pipe(
      Effect.timeoutOrElse({ duration, orElse: () => Effect.fail(this.#failure(lateness)) }),
      Effect.runPromise,
    );
  }

  #failure(what: string, cause?: unknown): AnnalsError {
    const message = `The reranker "${this.#reranker.id}" ${what.replace(/\.$/, "")}.`;
    return new AnnalsError("reranker_unavailable", message, { cause });
  }
}

const isExplained = (cause: unknown): boolean =>
  cause instanceof AnnalsError && ["reranker_unavailable", "closed"].includes(cause.code);
