import { FLOAT, OnnxGraph, type Value } from "./onnx-graph.ts";
import type { Weights } from "./safetensors.ts";

export interface BertConfig {
  readonly hidden_size: number;
  readonly num_attention_heads: number;
  readonly num_hidden_layers: number;
  readonly layer_norm_eps: number;
}

/** Seven bits, since the sum of two 8-bit products overflows on a processor without VNNI. */
const LARGEST_QUANTISED = 63;

/** Added to the attention paid to padding, which the softmax then turns to nothing. */
const IGNORED = -10_000;

/** `BertForSequenceClassification` in ONNX, with the inputs and the output of the usual export. */
export function bertClassifier(
  config: BertConfig,
  weights: (name: string) => Weights,
  { quantised }: { quantised: boolean },
): Buffer {
  const graph = new OnnxGraph();
  const tokens = graph.tokenInput("input_ids");
  const mask = graph.tokenInput("attention_mask");
  const tokenTypes = graph.tokenInput("token_type_ids");

  const add = (a: Value, b: Value) => graph.op("Add", [a, b]);
  const multiply = (a: Value, b: Value) => graph.op("Mul", [a, b]);
  const divide = (a: Value, by: number) => graph.op("Div", [a, graph.float(by)]);
  const toFloat = (a: Value) => graph.op("Cast", [a], { to: FLOAT });

  function parameter(name: string): Value {
    const { values, shape } = weights(name);
    return graph.constant(values, shape);
  }

  function normalise(name: string, x: Value): Value {
    const inputs = [x, parameter(`${name}.LayerNorm.weight`), parameter(`${name}.LayerNorm.bias`)];
    return graph.op("LayerNormalization", inputs, { epsilon: config.layer_norm_eps });
  }

  function linear(name: string, x: Value): Value {
    const product = quantised ? quantisedProduct : exactProduct;
    return add(product(x, transposed(weights(`${name}.weight`))), parameter(`${name}.bias`));
  }

  function exactProduct(x: Value, { values, shape }: Weights): Value {
    return graph.op("MatMul", [x, graph.constant(values, shape)]);
  }

  function quantisedProduct(x: Value, matrix: Weights): Value {
    const { values, scales } = quantisedByColumn(matrix);
    const [bytes, scale, zero] = graph.quantise(x);
    const product = graph.op("MatMulInteger", [
      bytes,
      graph.constant(values, matrix.shape),
      zero,
      graph.constant(new Int8Array(scales.length)),
    ]);
    return multiply(toFloat(product), multiply(scale, graph.constant(scales)));
  }

  function gelu(x: Value): Value {
    const twiceShare = add(graph.op("Erf", [divide(x, Math.SQRT2)]), graph.float(1));
    return multiply(multiply(x, twiceShare), graph.float(0.5));
  }

  function embeddings(name: string): Value {
    const lookUp = (table: string, ids: Value) =>
      graph.op("Gather", [parameter(`${name}.${table}_embeddings.weight`), ids]);
    const length = graph.op("Gather", [graph.op("Shape", [tokens]), graph.integer(1)]);
    const positions = graph.op("Range", [graph.integer(0), length, graph.integer(1)]);
    const words = add(lookUp("word", tokens), lookUp("token_type", tokenTypes));
    return normalise(name, add(words, lookUp("position", positions)));
  }

  function attention(name: string, x: Value, paddingBias: Value): Value {
    const headSize = config.hidden_size / config.num_attention_heads;
    const byHead = (part: string, perm: number[]) => {
      const shape = graph.integers(0, 0, config.num_attention_heads, headSize);
      const split = graph.op("Reshape", [linear(`${name}.self.${part}`, x), shape]);
      return graph.op("Transpose", [split], { perm });
    };
    const scores = graph.op("MatMul", [byHead("query", [0, 2, 1, 3]), byHead("key", [0, 2, 3, 1])]);
    const shares = graph.op("Softmax", [add(divide(scores, Math.sqrt(headSize)), paddingBias)]);
    const heads = graph.op("MatMul", [shares, byHead("value", [0, 2, 1, 3])]);
    const joined = graph.op("Reshape", [
      graph.op("Transpose", [heads], { perm: [0, 2, 1, 3] }),
      graph.integers(0, 0, config.hidden_size),
    ]);
    return normalise(`${name}.output`, add(linear(`${name}.output.dense`, joined), x));
  }

  function feedForward(name: string, x: Value): Value {
    const wide = gelu(linear(`${name}.intermediate.dense`, x));
    return normalise(`${name}.output`, add(linear(`${name}.output.dense`, wide), x));
  }

  const maskByHead = toFloat(graph.op("Unsqueeze", [mask, graph.integers(1, 2)]));
  const paddingBias = multiply(graph.op("Sub", [graph.float(1), maskByHead]), graph.float(IGNORED));

  let hidden = embeddings("bert.embeddings");
  for (let layer = 0; layer < config.num_hidden_layers; layer++) {
    const name = `bert.encoder.layer.${layer}`;
    hidden = feedForward(name, attention(`${name}.attention`, hidden, paddingBias));
  }
  const firstToken = graph.op("Gather", [hidden, graph.integer(0)], { axis: 1 });
  const pooled = graph.op("Tanh", [linear("bert.pooler.dense", firstToken)]);
  return graph.encode("logits", linear("classifier", pooled));
}

function transposed({ shape: [rows = 0, columns = 0], values }: Weights): Weights {
  return {
    shape: [columns, rows],
    values: values.map((_, i) => values[(i % rows) * columns + Math.floor(i / rows)]!),
  };
}

function quantisedByColumn({ shape: [, columns = 0], values }: Weights) {
  const scales = new Float32Array(columns);
  values.forEach((value, i) => {
    scales[i % columns] = Math.max(scales[i % columns]!, Math.abs(value) / LARGEST_QUANTISED);
  });
  return {
    scales,
    values: new Int8Array(values.map((value, i) => Math.round(value / scales[i % columns]!))),
  };
}
