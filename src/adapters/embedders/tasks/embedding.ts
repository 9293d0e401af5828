import { FeatureExtractionPipeline } from "@xenova/transformers";
import type { LoadTask } from "../link/protocol.ts";
import { batchesByLength } from "./batches.ts";
import type { EmbeddingRequest } from "./requests.ts";
import { loadModel, MAX_TOKENS } from "./load-model.ts";
import { Turns } from "./turns.ts";

/** More than the model can read, so that a huge text is not tokenised only to be truncated. */
const MAX_CHARACTERS = MAX_TOKENS * 16;

/** Mean-pooled unit vectors, in the order of their texts. */
export const loadEmbeddingTask: LoadTask<EmbeddingRequest, Float32Array[]> = async (files) => {
  const { tokenizer, model } = await loadModel(files);
  const extract = new FeatureExtractionPipeline({ task: "feature-extraction", tokenizer, model });
  const turns = new Turns();

  return async ({ texts, purpose }, signal) => {
    const vectors: Float32Array[] = [];
    for (const batch of batchesByLength(texts)) {
      const rows: number[][] = await turns.take({ urgent: purpose === "query" }, async () => {
        signal.throwIfAborted();
        const inputs = batch.map(({ text }) => text.slice(0, MAX_CHARACTERS));
        return (await extract(inputs, { pooling: "mean", normalize: true })).tolist();
      });
      batch.forEach(({ position }, row) => (vectors[position] = Float32Array.from(rows[row]!)));
    }
    return vectors;
  };
};
