/** What `peers` measures. Peers are imported late, so that a process loads only the one it times. */
import { annalsStore, recallLatency, recallLatencyWhileWriting } from "./annals.ts";
import type { Corpus } from "./corpus.ts";
import { compareVectors, compareWords } from "./indexes.ts";
import { compareStarts } from "./starting.ts";
import { latencyOf } from "./timing.ts";

export interface Folders {
  /** May hold stores from an earlier run. */
  stores: string;
  scratch: string;
}

export const TRIALS = {
  annals: async (corpus, { stores }) =>
    recallLatency(await annalsStore(corpus, stores), corpus.embedder, corpus.queries),

  writing: async (corpus, { stores, scratch }) =>
    recallLatencyWhileWriting(await annalsStore(corpus, stores), corpus, scratch),

  async sqlite(corpus, { stores }) {
    const { sqliteSearch } = await import("./sqlite.ts");
    return latencyOf(await sqliteSearch(corpus, stores), corpus.queries);
  },

  async orama(corpus) {
    const { oramaSearch } = await import("./orama.ts");
    return latencyOf(await oramaSearch(corpus), corpus.queries);
  },

  async "orama-tuned"(corpus) {
    const { oramaSearch } = await import("./orama.ts");
    return latencyOf(await oramaSearch(corpus, { isTuned: true }), corpus.queries);
  },

  async mem0(corpus, { stores }) {
    const { mem0Search } = await import("./mem0.ts");
    return latencyOf(await mem0Search(corpus, stores), corpus.queries);
  },

  vectors: async (corpus, { stores }) => compareVectors(await annalsStore(corpus, stores), corpus),

  words: async (corpus, { stores }) => compareWords(await annalsStore(corpus, stores), corpus),

  async "orama-file"(corpus, { stores }) {
    const { oramaFile } = await import("./orama.ts");
    return oramaFile(corpus, stores);
  },

  starting: async (corpus, { stores }) => compareStarts(corpus, stores),
} satisfies Record<string, (corpus: Corpus, folders: Folders) => Promise<unknown>>;
