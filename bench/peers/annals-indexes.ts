/** The one place where a benchmark reaches past the public API, to time each index alone. */
import { openSqliteStore } from "../../src/adapters/stores/sqlite/index.ts";
import { streamOf } from "../../src/domain/keys.ts";
import { scoreTerms } from "../../src/projections/lexical/bm25.ts";
import { LexicalIndex } from "../../src/projections/lexical/index.ts";
import { LogView } from "../../src/projections/log-view.ts";
import { Best } from "../../src/projections/best.ts";
import { queryOfWords } from "../../src/projections/recall/query.ts";
import { Encoder } from "../../src/projections/vector/encoder.ts";
import { VectorIndex } from "../../src/projections/vector/index.ts";
import { SCOPE } from "./annals.ts";
import { lookingUp } from "./look-up.ts";

export { termsOf } from "../../src/projections/text/words.ts";

export const queryTermsOf = (text: string): readonly string[] => queryOfWords(text).terms;

/** Both searches give the `seq` of the best `k` events, best first. */
export async function openIndexes(folder: string) {
  const store = await openSqliteStore(folder);
  const stream = streamOf(SCOPE);
  const snapshot = await new LexicalIndex(store, stream).snapshot();

  // The index takes a text, so the vector reaches it by way of an embedder.
  let asked: Float32Array;
  const encoder = new Encoder({ ...lookingUp([]), embed: async () => [asked] });
  const means = { store, recent: undefined, exclusively: undefined, declare: async () => true };
  const vectors = new VectorIndex(stream, encoder, means);

  return {
    async nearest(vector: Float32Array, k: number): Promise<number[]> {
      asked = vector;
      const best = new Best(k);
      (await vectors.search(async () => ""))!.propose(best, () => true);
      return best.ranked();
    },

    async matching(terms: readonly string[], k: number): Promise<number[]> {
      const weighted = terms.map((term) => ({ term, weight: 1 }));
      const { rows } = await scoreTerms(snapshot, weighted);
      const best = new Best(k);
      for (const seq of rows.touched) best.offer(seq, rows.values[seq]!);
      return best.ranked();
    },

    /** The places of those events' messages in the corpus. */
    async placesOf(seqs: number[]): Promise<number[]> {
      const events = await (await LogView.open(store.log, stream)).at(seqs);
      return events.map(({ body }) => Number((body as { id: string }).id));
    },

    [Symbol.asyncDispose]: () => store.close(),
  };
}
