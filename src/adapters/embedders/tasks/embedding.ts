import type { PreTrainedModel, PreTrainedTokenizer } from "@xenova/transformers";
import type { Task } from "../link/protocol.ts";
import { batchesByLength } from "./batches.ts";
import { meanPooled } from "./pooling.ts";
import type { EmbeddingRequest } from "./requests.ts";
import { Turns } from "./turns.ts";

/** Some tokenizers claim to have no limit, though their models do. */
const MAX_TOKENS = 512;

/** More than the model can read, so that a huge text is not tokenised only to be truncated. */
const MAX_CHARACTERS = MAX_TOKENS * 16;

/** A tensor, iterated by the texts of its batch. */
type PerText<Data> = Iterable<{ data: Data }>;

export interface Encoder {
  readonly tokenizer: PreTrainedTokenizer;
  readonly model: PreTrainedModel;
}

/** Mean-pooled unit vectors, in the order of their texts. */
export function embeddingTask(
  { tokenizer, model }: Encoder,
  nextLoopTurn: () => Promise<void>,
): Task<EmbeddingRequest, Float32Array[]> {
  tokenizer.model_max_length = Math.min(tokenizer.model_max_length || Infinity, MAX_TOKENS);
  const turns = new Turns(nextLoopTurn);

  async function embedBatch(texts: string[]): Promise<Float32Array[]> {
    const inputs: { attention_mask: PerText<BigInt64Array> } = tokenizer(
      texts.map((text) => text.slice(0, MAX_CHARACTERS)),
      { padding: true, truncation: true },
    );
    const outputs: Partial<Record<string, PerText<Float32Array>>> = await model(inputs);
    const tokens = outputs.last_hidden_state ?? outputs.token_embeddings;
    if (!tokens) throw new Error("it gives no token embeddings");
    const masks = [...inputs.attention_mask];
    return [...tokens].map(({ data }, row) => meanPooled(data, masks[row]!.data));
  }

  return async ({ texts, purpose }, signal) => {
    const vectors: Float32Array[] = [];
    for (const batch of batchesByLength(texts)) {
      const embedded = await turns.take({ urgent: purpose === "query" }, async () => {
        signal.throwIfAborted();
        return embedBatch(batch.map(({ text }) => text));
      });
      batch.forEach(({ position }, row) => (vectors[position] = embedded[row]!));
    }
    return vectors;
  };
}
