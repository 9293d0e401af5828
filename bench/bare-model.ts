/** The default model with nothing of Annals around it: its tokenizer, onnxruntime and a mean. */
import { basename, dirname, join } from "node:path";
import { AutoTokenizer, env } from "@xenova/transformers";
import { InferenceSession, Tensor } from "onnxruntime-node";
import { DEFAULT_MODEL } from "../src/adapters/embedders/files/model-names.ts";
import { modelSource } from "../src/adapters/embedders/files/model-source.ts";
import { meanPooled } from "../src/adapters/embedders/tasks/pooling.ts";
import { chunksOf } from "../src/domain/values.ts";

export type BareModel = (texts: readonly string[], batchSize: number) => Promise<Float32Array[]>;

export async function bareModel(threads: number): Promise<BareModel> {
  const { folder, weights } = await modelSource({ model: DEFAULT_MODEL }).files(
    new AbortController().signal,
  );
  Object.assign(env, {
    localModelPath: dirname(folder),
    allowRemoteModels: false,
    useFSCache: false,
  });
  const tokenizer = await AutoTokenizer.from_pretrained(basename(folder));
  const session = await InferenceSession.create(join(folder, weights), {
    intraOpNumThreads: threads,
  });

  return async (texts, batchSize) => {
    const vectors: Float32Array[] = [];
    // By length, so that a batch has as little padding as it can.
    for (const batch of chunksOf(
      texts.toSorted((a, b) => a.length - b.length),
      batchSize,
    )) {
      const inputs = tokenizer(batch, { padding: true, truncation: true });
      const feeds = session.inputNames.map((name: string) => [
        name,
        new Tensor("int64", inputs[name].data, inputs[name].dims),
      ]);
      const { data } = (await session.run(Object.fromEntries(feeds))).last_hidden_state;
      const size = data.length / batch.length;
      for (const [row, mask] of [...inputs.attention_mask].entries())
        vectors.push(meanPooled(data.subarray(row * size, (row + 1) * size), mask.data));
    }
    return vectors;
  };
}
