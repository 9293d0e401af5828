import onnxProto, { type onnx as Onnx } from "onnx-proto";

const { onnx } = onnxProto;
const { DataType } = onnx.TensorProto;
const { AttributeType } = onnx.AttributeProto;

export const { FLOAT } = DataType;

/** The name of a value in a graph. */
export type Value = string;

type Numbers = Float32Array | Int8Array | BigInt64Array;
type Attributes = Record<string, number | number[]>;

/** Builds an ONNX model, an operator at a time. */
export class OnnxGraph {
  readonly #inputs: Onnx.IValueInfoProto[] = [];
  readonly #constants: Onnx.ITensorProto[] = [];
  readonly #nodes: Onnx.INodeProto[] = [];
  #valueCount = 0;

  /** An integer for each token of each text. */
  tokenInput(name: string): Value {
    const dim = [{ dimParam: "batch_size" }, { dimParam: "sequence_length" }];
    this.#inputs.push({ name, type: { tensorType: { elemType: DataType.INT64, shape: { dim } } } });
    return name;
  }

  constant(values: Numbers, shape: readonly number[] = [values.length]): Value {
    const name = this.#newValue();
    const rawData = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    this.#constants.push({ name, dims: [...shape], dataType: dataTypeOf(values), rawData });
    return name;
  }

  float(value: number): Value {
    return this.constant(Float32Array.of(value), []);
  }

  integer(value: number): Value {
    return this.constant(BigInt64Array.of(BigInt(value)), []);
  }

  integers(...values: number[]): Value {
    return this.constant(BigInt64Array.from(values, BigInt));
  }

  op(opType: string, input: Value[], attributes: Attributes = {}): Value {
    const output = this.#newValue();
    const attribute = Object.entries(attributes).map(attributeOf);
    this.#nodes.push({ opType, input, output: [output], attribute });
    return output;
  }

  /** `input` in 8 bits, by its own range. */
  quantise(input: Value): [values: Value, scale: Value, zero: Value] {
    const output: [Value, Value, Value] = [this.#newValue(), this.#newValue(), this.#newValue()];
    this.#nodes.push({ opType: "DynamicQuantizeLinear", input: [input], output });
    return output;
  }

  /** The file of a model whose one output is `value`. */
  encode(name: string, value: Value): Buffer {
    const graph = {
      name,
      input: this.#inputs,
      initializer: this.#constants,
      node: [...this.#nodes, { opType: "Identity", input: [value], output: [name] }],
      output: [{ name, type: { tensorType: { elemType: FLOAT } } }],
    };
    const model = { irVersion: 8, opsetImport: [{ version: 17 }], graph };
    return Buffer.from(onnx.ModelProto.encode(model).finish());
  }

  #newValue(): Value {
    return `v${this.#valueCount++}`;
  }
}

function dataTypeOf(values: Numbers): number {
  if (values instanceof Float32Array) return FLOAT;
  return values instanceof Int8Array ? DataType.INT8 : DataType.INT64;
}

function attributeOf([name, value]: [string, number | number[]]): Onnx.IAttributeProto {
  if (Array.isArray(value)) return { name, type: AttributeType.INTS, ints: value };
  if (Number.isInteger(value)) return { name, type: AttributeType.INT, i: value };
  return { name, type: AttributeType.FLOAT, f: value };
}
