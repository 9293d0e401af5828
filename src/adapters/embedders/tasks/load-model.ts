import { availableParallelism } from "node:os";
import { basename, dirname, join } from "node:path";
import {
  AutoConfig,
  AutoTokenizer,
  env,
  PreTrainedModel,
  type PreTrainedTokenizer,
} from "@xenova/transformers";
import { InferenceSession } from "onnxruntime-node";
import type { ModelFiles } from "../files/model-files.ts";

/** Some tokenizers claim to have no limit, though their models do. */
export const MAX_TOKENS = 512;

/** Leaves the rest of a large machine to the host. */
const MAX_THREADS = 4;

/** A text encoder and its tokenizer, from disk alone. */
export async function loadModel({
  folder,
  weights,
}: ModelFiles): Promise<{ tokenizer: PreTrainedTokenizer; model: PreTrainedModel }> {
  Object.assign(env, {
    localModelPath: dirname(folder),
    allowRemoteModels: false,
    useFSCache: false,
    useBrowserCache: false,
  });
  const config = await AutoConfig.from_pretrained(basename(folder));
  const tokenizer = await AutoTokenizer.from_pretrained(basename(folder));
  tokenizer.model_max_length = Math.min(tokenizer.model_max_length || Infinity, MAX_TOKENS);

  // `AutoModel` would open the session itself, with no say over threads.
  const session = await InferenceSession.create(join(folder, weights), {
    intraOpNumThreads: Math.min(availableParallelism(), MAX_THREADS),
  });
  return { tokenizer, model: new PreTrainedModel(config, session) };
}
