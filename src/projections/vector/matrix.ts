import { scanModuleBytes } from "./scan.generated.ts";
import { paddedWidth, quantise, type VectorSegment, widthChanged, widthOf } from "./segment.ts";

const WASM_PAGE_BYTES = 65_536;
/** Rows per call, so that the products are still in cache when they are read. */
const BLOCK_ROWS = 4096;
/** Small enough that a dot product of 8,192 dimensions fits in 32 bits. */
const QUERY_RANGE = 2047;
/** Growing can set off a garbage collection, so memory doubles, by at most this much at a time. */
const MAX_SPARE_BYTES = 16 * 2 ** 20;

type Scan = (row: number, count: number, width: number, out: number) => void;

let scanModule: WebAssembly.Module | undefined;

/** How near each event comes to a query, by `seq`. */
export interface Similarities {
  /** The cosine of its nearest passage, or NaN if it has no vector yet. */
  readonly cosines: Float32Array;
  /** Which of its passages that is. */
  readonly passages: Uint16Array;
}

export const noSimilarities = (slots: number): Similarities => ({
  cosines: new Float32Array(slots).fill(NaN),
  passages: new Uint16Array(slots),
});

/** A row's cosine is the dot product of its codes with these, times both scales. */
export function quantiseQuery(query: Float32Array): { codes: Int16Array; scale: number } {
  const codes = new Int16Array(paddedWidth(query.length));
  return { codes, scale: quantise(query, QUERY_RANGE, codes) };
}

/** Vectors in WebAssembly memory, which holds the query, a block of products, then every row. */
export class VectorMatrix {
  readonly #width: number;
  readonly #memory = new WebAssembly.Memory({ initial: 1 });
  readonly #scan: Scan;
  readonly #runs: { seqs: Uint32Array; scales: Float32Array; address: number }[] = [];
  #end: number;

  constructor(width: number) {
    scanModule ??= new WebAssembly.Module(scanModuleBytes);
    const { exports } = new WebAssembly.Instance(scanModule, { host: { memory: this.#memory } });
    this.#scan = exports["scan"] as Scan;
    this.#width = width;
    this.#end = 2 * width + 4 * BLOCK_ROWS;
  }

  /** Copies in rows `start` to `end` of the segment. */
  add(segment: VectorSegment, start: number, end: number): void {
    if (widthOf(segment) !== this.#width) throw widthChanged();
    const codes = segment.codes.subarray(start * this.#width, end * this.#width);
    const missing = this.#end + codes.length - this.#memory.buffer.byteLength;
    const spare = Math.min(this.#end, MAX_SPARE_BYTES);
    if (missing > 0) this.#memory.grow(Math.ceil((missing + spare) / WASM_PAGE_BYTES));
    new Int8Array(this.#memory.buffer).set(codes, this.#end);
    this.#runs.push({
      seqs: segment.seqs.slice(start, end),
      scales: segment.scales.slice(start, end),
      address: this.#end,
    });
    this.#end += codes.length;
  }

  /** The direction of an event's first passage. */
  vectorOf(seq: number): Float32Array | undefined {
    const run = this.#runs.findLast(({ seqs }) => seqs[0]! <= seq && seq <= seqs.at(-1)!);
    const row = run?.seqs.indexOf(seq) ?? -1;
    if (!run || row < 0) return undefined;
    return Float32Array.from(
      new Int8Array(this.#memory.buffer, run.address + row * this.#width, this.#width),
    );
  }

  compare(query: Float32Array, slots: number): Similarities {
    const width = this.#width;
    if (paddedWidth(query.length) !== width) throw widthChanged();
    const { buffer } = this.#memory;
    const { codes, scale: queryScale } = quantiseQuery(query);
    new Int16Array(buffer).set(codes);
    const products = new Int32Array(buffer, 2 * width, BLOCK_ROWS);
    const { cosines, passages } = noSimilarities(slots);

    for (const { seqs, scales, address } of this.#runs) {
      let passage = 0;
      for (let first = 0; first < seqs.length; first += BLOCK_ROWS) {
        const count = Math.min(BLOCK_ROWS, seqs.length - first);
        this.#scan(address + first * width, count, width, products.byteOffset);
        for (let row = first; row < first + count; row++) {
          const seq = seqs[row]!;
          const cosine = products[row - first]! * scales[row]! * queryScale;
          passage = row > 0 && seqs[row - 1] === seq ? passage + 1 : 0;
          if (passage > 0 && cosine <= cosines[seq]!) continue;
          cosines[seq] = cosine;
          passages[seq] = passage;
        }
      }
    }
    return { cosines, passages };
  }
}
