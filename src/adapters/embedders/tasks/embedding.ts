import type { Task } from "../link/protocol.ts";
import { inBatches } from "./batches.ts";
import { type Encoder, MAX_CHARACTERS, type PerText } from "./encoder.ts";
import { meanPooled } from "./pooling.ts";
import type { EmbeddingRequest } from "./requests.ts";
import type { Turns } from "./turns.ts";

/** Mean-pooled unit vectors, in the order of their texts. */
export function embeddingTask(
  { tokenizer, model }: Encoder,
  turns: Turns,
): Task<EmbeddingRequest, Float32Array[]> {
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

  return ({ texts, purpose }, signal) =>
    inBatches(texts, (batch) =>
      turns.take({ urgent: purpose === "query", signal }, () => embedBatch(batch)),
    );
}
