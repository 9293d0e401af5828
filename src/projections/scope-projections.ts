import type { AnnalsError } from "../domain/errors.ts";
import type { Head, Tally } from "../domain/head.ts";
import { holdsRecords } from "../domain/keys.ts";
import type { Store } from "../domain/ports/store.ts";
import { Archive } from "./archive/index.ts";
import type { Projection } from "./checkpoint.ts";
import { LexicalIndex } from "./lexical/index.ts";
import { MemoryWords } from "./lexical/memory-words.ts";
import { LogView } from "./log-view.ts";
import type { CheckedReranker } from "./recall/reranker.ts";
import { type Rerank, rerankingBy } from "./recall/reranking.ts";
import { recordsOf } from "./records/lazy.ts";
import { Scrubber, storedProjections } from "./scrubber.ts";
import { TABLES, Tables } from "./tables.ts";
import type { Encoder } from "./vector/encoder.ts";
import { VectorIndex, type VectorMeans } from "./vector/index.ts";

export interface Progress {
  indexed: number;
  total: number;
  complete: boolean;
  /** Why it is off or held up, for programs and for people. */
  cause?: "off" | "loading" | "failed";
  reason?: string;
}

export type Hindrance = Required<Pick<Progress, "cause" | "reason">>;

/** How much of a scope recall can reach. */
export interface Coverage {
  /** Messages and memories that can be found by their words. */
  lexical: Progress;
  /** Messages and memories that can be found by their meaning. */
  semantic: Progress;
  /** Saved memories alone, counted once every index that is on holds them. */
  memories: Progress;
  /** Present only when the reranker failed, and so left the hits in the order that they had. */
  reranker?: { cause: "failed"; reason: string };
}

const NO_EMBEDDER: Hindrance = {
  cause: "off",
  reason: "The embedder is turned off, so only words are matched.",
};

interface Means extends VectorMeans {
  readonly encoder: Encoder | undefined;
  readonly reranker?: CheckedReranker | undefined;
  readonly breathe: () => Promise<void>;
}

/** Everything that is derived from one stream. */
export class ScopeProjections {
  readonly lexical: LexicalIndex;
  readonly memoryWords: MemoryWords;
  readonly vectors: VectorIndex | undefined;
  readonly rerank: Rerank | undefined;
  readonly archive: Archive;
  readonly scrubber: Scrubber;
  readonly all: readonly Projection[];
  /** Why a projection's last step failed, by its name. */
  readonly failures = new Map<string, AnnalsError>();
  readonly #encoder: Encoder | undefined;
  readonly #store: Store;
  readonly #stream: string;
  /** From then on a search waits for vectors, such as those that an erasure has had rewritten. */
  #hasWarmedUp = false;

  constructor(stream: string, means: Means) {
    const { store, encoder, recent, breathe } = means;
    this.#encoder = encoder;
    this.#store = store;
    this.#stream = stream;
    this.lexical = new LexicalIndex(store, stream);
    this.memoryWords = new MemoryWords(store.log, stream, store);
    this.vectors = encoder && new VectorIndex(stream, encoder, means);
    this.rerank = means.reranker && rerankingBy(means.reranker, means.declare);
    this.archive = new Archive(store, stream, breathe);
    this.scrubber = new Scrubber(store, stream, recent);
    const tables = store.hasTables ? new Tables(store, stream) : undefined;
    this.all = holdsRecords(stream)
      ? [recordsOf(store, stream), this.scrubber]
      : [this.scrubber, this.lexical, this.archive, this.vectors, tables].filter(
          (p) => p !== undefined,
        );
  }

  /** Whether there are vectors that a search would have to wait for, or for their model. */
  async isMeaningCold(): Promise<boolean> {
    if (!(await this.#hasVectors())) return false;
    return !this.#encoder?.isWarm || (!this.#hasWarmedUp && !this.vectors?.warmUp());
  }

  /** Starts loading all that a search needs. The search that meets a fault reports it. */
  warmUp(): void {
    const loading = async () => {
      await this.lexical.snapshot();
      if (!(await this.#hasVectors())) return;
      this.#hasWarmedUp = true;
      this.#encoder?.wake();
      this.vectors?.warmUp();
    };
    loading().catch(() => undefined);
  }

  /** `queryFailure` is why one search had to do without meaning. */
  async coverage(head: Head, words: Tally, queryFailure?: Hindrance): Promise<Coverage> {
    const meaning = await this.vectors?.indexed();
    const total = head.messages + head.memories;
    const whyNoWords = this.#hindranceOf(this.lexical);
    const whyNoMeaning = this.vectors ? this.#hindranceOf(this.vectors) : NO_EMBEDDER;
    const semantic = progress(
      meaning ? meaning.messages + meaning.memories : 0,
      total,
      whyNoMeaning,
    );
    return {
      lexical: progress(words.messages + words.memories, total, whyNoWords),
      semantic: queryFailure ? { ...semantic, complete: false, ...queryFailure } : semantic,
      memories: progress(Math.min(words.memories, meaning?.memories ?? Infinity), head.memories),
    };
  }

  /** A fault that is holding a projection up. The embedder's and the jobs' are reported apart. */
  get fault(): AnnalsError | undefined {
    const [fault] = this.all.flatMap((p) =>
      p === this.vectors ? [] : (this.failures.get(p.name) ?? []),
    );
    return fault;
  }

  /** Reads the whole log first, and keeps what there is if that could not be built again. */
  async drop(): Promise<void> {
    const pages = (await LogView.open(this.#store.log, this.#stream)).scan();
    while (!(await pages.next()).done);
    for (const name of await storedProjections(this.#store, this.#stream)) {
      await this.#store.blobs.drop(this.#stream, name, { rows: name === TABLES });
    }
  }

  #hindranceOf({ name }: Projection): Hindrance | undefined {
    const failure = this.failures.get(name);
    return failure && { cause: "failed", reason: failure.message };
  }

  async #hasVectors(): Promise<boolean> {
    const { messages = 0, memories = 0 } = (await this.vectors?.indexed()) ?? {};
    return messages + memories > 0;
  }
}

const progress = (indexed: number, total: number, hindrance?: Hindrance): Progress => ({
  indexed: Math.min(indexed, total),
  total,
  complete: indexed >= total,
  ...hindrance,
});
