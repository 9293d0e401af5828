// A real ONNX model, small enough to build here: each word's vector is one axis.
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

const WORDS = ["[PAD]", "[UNK]", "cat", "dog", "fish"];

export type ModelContent = Record<string, Buffer>;

export function toyModel({ scale = 1, weights = "onnx/model_quantized.onnx" } = {}): ModelContent {
  return {
    "config.json": json({ model_type: "bert" }),
    "tokenizer_config.json": json({ tokenizer_class: "BertTokenizer", pad_token: "[PAD]" }),
    "tokenizer.json": json({
      added_tokens: [],
      normalizer: null,
      pre_tokenizer: { type: "BertPreTokenizer" },
      post_processor: null,
      decoder: null,
      model: {
        type: "WordPiece",
        unk_token: "[UNK]",
        continuing_subword_prefix: "##",
        vocab: Object.fromEntries(WORDS.map((word, id) => [word, id])),
      },
    }),
    [weights]: lookupGraph(scale),
  };
}

/** The toy model's vector for a text that holds only `word`. */
export const axisOf = (word: string) => Float32Array.from(WORDS, (each) => Number(each === word));

export async function writeModel(folder: string, content: ModelContent): Promise<string> {
  for (const [file, bytes] of Object.entries(content)) {
    await mkdir(dirname(join(folder, file)), { recursive: true });
    await writeFile(join(folder, file), bytes);
  }
  return folder;
}

const json = (value: unknown) => Buffer.from(JSON.stringify(value));

/** `last_hidden_state = Gather(table, input_ids)`, with the field numbers of onnx.proto. */
function lookupGraph(scale: number): Buffer {
  const [FLOAT, INT64] = [1, 7];
  const width = WORDS.length;
  const table = Float32Array.from(WORDS.flatMap((word) => [...axisOf(word)].map((x) => x * scale)));
  const tensor = (name: string, type: number) =>
    message([1, name], [2, message([1, message([1, type])])]);
  const graph = message(
    [1, message([1, "table"], [1, "input_ids"], [2, "last_hidden_state"], [4, "Gather"])],
    [2, "toy"],
    [5, message([1, width], [1, width], [2, FLOAT], [8, "table"], [9, Buffer.from(table.buffer)])],
    [11, tensor("input_ids", INT64)],
    [12, tensor("last_hidden_state", FLOAT)],
  );
  return message([1, 8], [7, graph], [8, message([2, 13])]);
}

const message = (...fields: [field: number, value: number | string | Buffer][]): Buffer =>
  Buffer.from(
    fields.flatMap(([field, value]) => {
      if (typeof value === "number") return [field << 3, ...varint(value)];
      const bytes = Buffer.from(value);
      return [(field << 3) | 2, ...varint(bytes.length), ...bytes];
    }),
  );

const varint = (value: number): number[] =>
  value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...varint(value >> 7)];
