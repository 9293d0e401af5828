// A real ONNX model whose score is a sum over the tokens of a pair, and so shows what it was given.
import { type ModelContent, toyModel } from "../embedders/toy-model.ts";
import { OnnxGraph } from "./convert/onnx-graph.ts";

export const WORTH = { "[PAD]": 0, "[UNK]": 0, "[CLS]": 0, "[SEP]": 1e6, dog: 1000, cat: 1 };

/** The score of a pair that has both its separators, and no word of any worth. */
export const WHOLE_PAIR = 2 * WORTH["[SEP]"];

export function toyCrossEncoder({ labels = 1 } = {}): ModelContent {
  const graph = new OnnxGraph();
  const worth = Object.values(WORTH);
  const table = Float32Array.from(worth.flatMap((each) => Array<number>(labels).fill(each)));
  const byToken = graph.op("Gather", [
    graph.constant(table, [worth.length, labels]),
    graph.tokenInput("input_ids"),
  ]);
  const logits = graph.op("ReduceSum", [byToken, graph.integers(1)], { keepdims: 0 });

  const base = toyModel();
  const tokenizer = JSON.parse(String(base["tokenizer.json"]));
  const vocab = Object.fromEntries(Object.keys(WORTH).map((word, id) => [word, id]));
  const special = (token: string) => [token, vocab[token]];
  tokenizer.model.vocab = vocab;
  tokenizer.post_processor = {
    type: "BertProcessing",
    cls: special("[CLS]"),
    sep: special("[SEP]"),
  };
  return {
    ...base,
    "tokenizer.json": Buffer.from(JSON.stringify(tokenizer)),
    "onnx/model_quantized.onnx": graph.encode("logits", logits),
  };
}
