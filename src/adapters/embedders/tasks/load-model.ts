import { availableParallelism } from "node:os";
import { basename, dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { AutoConfig, AutoTokenizer, env, PreTrainedModel } from "@xenova/transformers";
import { InferenceSession } from "onnxruntime-node";
import type { ModelFiles } from "../files/model-files.ts";
import type { Assignment } from "../link/protocol.ts";
import type { Encoder } from "./encoder.ts";
import { taskOn } from "./index.ts";

/** Leaves the rest of a large machine to the host. */
const MAX_THREADS = 4;

export const loadTask = async ({ task, files }: Assignment) =>
  taskOn(await loadModel(files), task, setImmediate);

/** A text encoder and its tokenizer, from disk alone. */
async function loadModel({ folder, weights }: ModelFiles): Promise<Encoder> {
  Object.assign(env, {
    localModelPath: dirname(folder),
    allowRemoteModels: false,
    useFSCache: false,
    useBrowserCache: false,
  });
  const config = await AutoConfig.from_pretrained(basename(folder));
  const tokenizer = await AutoTokenizer.from_pretrained(basename(folder));

  // `AutoModel` would open the session itself, with no say over threads.
  const session = await InferenceSession.create(join(folder, weights), {
    intraOpNumThreads: Math.min(availableParallelism(), MAX_THREADS),
  });
  return { tokenizer, model: new PreTrainedModel(config, session) };
}
