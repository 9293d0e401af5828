import { Scanner } from "./scanner.ts";

/** One SIMD register holds a byte of each of this many sketches. */
const BLOCK_ROWS = 16;
/** Enough rows to say where the vectors of a scope lie. */
const SAMPLE_ROWS = 512;
const Q15 = 2 ** 15 - 1;

/** Quantised vectors, end to end. */
export interface Rows {
  readonly codes: Int8Array;
  readonly scales: Float32Array;
}

/**
 * One bit for each dimension of each row: which side of the centre it lies on. Scoring these against
 * the query reads an eighth of the bytes, and says which rows are worth an exact comparison.
 *
 * Its memory holds the centre or a query's tables, one row, the sketches, and then their scores.
 */
export class Sketches {
  /** How many rows there were when the centre was taken. */
  readonly basis: number;
  readonly #scanner = new Scanner();
  readonly #width: number;
  readonly #centre: Float32Array;
  /** The standard deviation of each dimension, which is what its bit is worth. */
  readonly #spreads: Float32Array;
  #count = 0;
  /** The query whose scores are in memory. A search asks for them several times. */
  #scored: Int16Array | undefined;

  constructor(rows: Rows, width: number) {
    const { means, spreads } = momentsOf(rows, width);
    this.basis = rows.scales.length;
    this.#width = width;
    this.#centre = means;
    this.#spreads = spreads;
  }

  /** Sketches the rows that follow those it has. */
  extend({ codes, scales }: Rows): void {
    const [width, count] = [this.#width, scales.length];
    const [rowAddress, { sketch }] = [4 * width, this.#scanner.loops];
    this.#scanner.reserve(this.#blockOf(count + BLOCK_ROWS) + 2 * (count + BLOCK_ROWS));
    const memory = new Int8Array(this.#scanner.buffer);
    new Int16Array(memory.buffer).set(this.#centre.map((mean) => mean * Q15));
    for (let row = this.#count; row < count; row++) {
      memory.set(codes.subarray(row * width, (row + 1) * width), rowAddress);
      const unit = Math.min(Math.round(1 / scales[row]!), Q15);
      sketch(rowAddress, width, unit, this.#blockOf(row) + (row % BLOCK_ROWS));
    }
    this.#count = count;
    this.#scored = undefined;
  }

  /** A score for each row that tends to rise with its cosine. It lasts until the next call. */
  estimates(query: Int16Array): Uint16Array {
    const end = this.#blockOf(this.#count + BLOCK_ROWS - 1);
    if (this.#scored !== query) this.#score(query, end);
    return new Uint16Array(this.#scanner.buffer, end, this.#count);
  }

  #score(query: Int16Array, end: number): void {
    // The more that all rows lean one way, the less they differ along it, and the query's lean is noise.
    const lean = this.#centre.reduce((sum, mean, i) => sum + mean * query[i]!, 0);
    const weights = this.#spreads.map(
      (spread, i) => spread * (query[i]! - lean * this.#centre[i]!),
    );
    writeTables(weights, new Uint8Array(this.#scanner.buffer));
    this.#scanner.loops.estimate(this.#blockOf(0), end, this.#width, end);
    this.#scored = query;
  }

  #blockOf(row: number): number {
    return 5 * this.#width + (Math.floor(row / BLOCK_ROWS) * BLOCK_ROWS * this.#width) / 8;
  }
}

function momentsOf({ codes, scales }: Rows, width: number) {
  const [means, squares] = [new Float32Array(width), new Float32Array(width)];
  const samples = Math.min(scales.length, SAMPLE_ROWS);
  for (let sample = 0; sample < samples; sample++) {
    const row = Math.floor((sample * scales.length) / samples);
    for (let i = 0; i < width; i++) {
      const value = codes[row * width + i]! * scales[row]!;
      means[i]! += value / samples;
      squares[i]! += (value * value) / samples;
    }
  }
  // A dimension that the sample never varies in may still tell other rows apart.
  const least = 0.01 / width;
  return { means, spreads: squares.map((square, i) => Math.sqrt(square - means[i]! ** 2 + least)) };
}

/** For each four dimensions, and each of their 16 patterns of bits, the weight that agrees with it. */
function writeTables(weights: Float32Array, tables: Uint8Array): void {
  const count = weights.length / 4;
  const agreeing = new Float32Array(16 * count);
  let largest = 0;
  for (let table = 0; table < count; table++) {
    // Each dimension doubles the patterns so far: once with its bit clear, and once with it set.
    for (let bit = 0; bit < 4; bit++) {
      const weight = weights[4 * table + bit]!;
      for (let entry = 16 * table; entry < 16 * table + (1 << bit); entry++) {
        agreeing[entry + (1 << bit)] = agreeing[entry]! + Math.max(0, weight);
        agreeing[entry]! += Math.max(0, -weight);
        largest = Math.max(largest, agreeing[entry]!, agreeing[entry + (1 << bit)]!);
      }
    }
  }
  // Two entries must add up within 8 bits, and all of a row's within 16.
  const scale = Math.min(127, Math.floor(0xffff / count)) / largest;
  for (let entry = 0; entry < agreeing.length; entry++) {
    tables[entry] = Math.round(agreeing[entry]! * scale);
  }
}
