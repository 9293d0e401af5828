import type { PreTrainedModel, PreTrainedTokenizer } from "@xenova/transformers";

/** Some tokenizers claim to have no limit, though their models do. */
export const MAX_TOKENS = 512;

/** More than the model can read, so that a huge text is not tokenised only to be truncated. */
export const MAX_CHARACTERS = MAX_TOKENS * 16;

/** A tensor, iterated by the texts of its batch. */
export type PerText<Data> = Iterable<{ data: Data }>;

export interface Encoder {
  readonly tokenizer: PreTrainedTokenizer;
  readonly model: PreTrainedModel;
}
