import type { Task } from "../link/protocol.ts";
import { inBatches } from "./batches.ts";
import { type Encoder, MAX_CHARACTERS, type PerText } from "./encoder.ts";
import type { RerankingRequest } from "./requests.ts";
import type { Turns } from "./turns.ts";

/** The query is read again with every text, and must leave room for it. */
const QUERY_SHARE = 1 / 4;

/** A cross-encoder's score for the query with each text, in the order of the texts. */
export function rerankingTask(
  { tokenizer, model }: Encoder,
  turns: Turns,
): Task<RerankingRequest, number[]> {
  /** The tokenizer's own truncation would cut off a pair's closing token, or all of its text. */
  function shortened(whole: string, maxTokens: number): string {
    const text = whole.slice(0, MAX_CHARACTERS);
    const tokens = tokenizer.encode(text, null, { add_special_tokens: false });
    if (tokens.length <= maxTokens) return text;
    return tokenizer.decode(tokens.slice(0, maxTokens), { clean_up_tokenization_spaces: false });
  }

  async function scoreBatch(query: string, texts: string[]): Promise<number[]> {
    const room = tokenizer.model_max_length - tokenizer.encode(query, "").length;
    const inputs: unknown = tokenizer(
      texts.map(() => query),
      { text_pair: texts.map((text) => shortened(text, room)), padding: true, truncation: true },
    );
    const { logits }: { logits?: PerText<Float32Array> } = await model(inputs);
    if (!logits) throw new Error("it gives no scores, so it is not a cross-encoder");
    return [...logits].map(({ data }) => relevance(data));
  }

  return ({ query: whole, texts }, signal) => {
    const query = shortened(whole, Math.floor(tokenizer.model_max_length * QUERY_SHARE));
    return inBatches(texts, (batch) =>
      turns.take({ urgent: true, signal }, () => scoreBatch(query, batch)),
    );
  };
}

function relevance(logits: Float32Array): number {
  if (logits.length !== 1) throw new Error(`it gives ${logits.length} scores for a text, not one`);
  return logits[0]!;
}
