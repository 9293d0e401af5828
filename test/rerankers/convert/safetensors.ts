export interface Weights {
  readonly shape: readonly number[];
  readonly values: Float32Array;
}

type Header = Partial<
  Record<string, { dtype: string; shape: number[]; data_offsets: [start: number, end: number] }>
>;

const HEADER_LENGTH_BYTES = 8;

/** Looks up weights by name in a safetensors file: a length, a JSON header, and then the numbers. */
export function readSafetensors(file: Buffer): (name: string) => Weights {
  const dataStart = HEADER_LENGTH_BYTES + Number(file.readBigUInt64LE());
  const header: Header = JSON.parse(file.toString("utf8", HEADER_LENGTH_BYTES, dataStart));
  return (name) => {
    const entry = header[name];
    if (entry?.dtype !== "F32") throw new Error(`The model has no 32-bit weights named ${name}.`);
    const [start, end] = entry.data_offsets;
    // Copied, since the file need not align them.
    const bytes = new Uint8Array(file.subarray(dataStart + start, dataStart + end));
    return { shape: entry.shape, values: new Float32Array(bytes.buffer) };
  };
}
