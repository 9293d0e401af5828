import type { IsAllowed } from "../best.ts";
import { withRoom } from "../columns.ts";
import { Scanner } from "./scanner.ts";
import { type QueryCodes, quantiseQuery, type VectorSegment } from "./segment.ts";
import { widthChanged, widthOf } from "./segment.ts";
import { likeliest } from "./shortlist.ts";
import type { Similarities } from "./similarities.ts";
import { type Rows, Sketches } from "./sketches.ts";

/** Fewer rows are as quick to compare exactly, and fewer bits say too little of a vector. */
const SKETCHED_FROM = { rows: 4096, width: 128 };

/** How many events to compare exactly, in order to find the best few among these rows. */
const shortlistFor = (best: number, rows: number): number => 2 * best + Math.ceil(Math.sqrt(rows));

/** Vectors in WebAssembly memory, which holds a query and then every row. */
export class VectorMatrix {
  readonly #width: number;
  readonly #scanner = new Scanner();
  #count = 0;
  /** By row. An event's passages lie next to each other. */
  #seqs = new Uint32Array(0);
  #scales = new Float32Array(0);
  /** By `seq`: one more than the row of its first passage, or 0. */
  #starts = new Uint32Array(0);
  #sketches: Sketches | undefined;
  /** The one that is in memory. Searches may take turns. */
  #query: QueryCodes | undefined;

  constructor(width: number) {
    this.#width = width;
  }

  /** Copies in rows `start` to `end` of the segment. */
  add(segment: VectorSegment, start: number, end: number): void {
    if (widthOf(segment) !== this.#width) throw widthChanged();
    const [first, count] = [this.#count, this.#count + end - start];
    this.#scanner.reserve(this.#addressOf(count));
    const codes = segment.codes.subarray(start * this.#width, end * this.#width);
    new Int8Array(this.#scanner.buffer).set(codes, this.#addressOf(first));
    (this.#seqs = withRoom(this.#seqs, count)).set(segment.seqs.subarray(start, end), first);
    (this.#scales = withRoom(this.#scales, count)).set(segment.scales.subarray(start, end), first);
    this.#starts = withRoom(this.#starts, segment.seqs[end - 1]! + 1);
    for (let row = count - 1; row >= first; row--) this.#starts[this.#seqs[row]!] = row + 1;
    this.#count = count;
    this.#sketch();
  }

  /** The direction of an event's first passage. */
  vectorOf(seq: number): Float32Array | undefined {
    const row = this.#firstRowOf(seq);
    if (row < 0) return undefined;
    return Float32Array.from(
      new Int8Array(this.#scanner.buffer, this.#addressOf(row), this.#width),
    );
  }

  compare(vector: Float32Array): Similarities {
    const query = quantiseQuery(vector);
    if (query.codes.length !== this.#width) throw widthChanged();
    const cosineOf = (seq: number) => this.#nearest(query, seq).cosine;
    return {
      cosineOf,
      passageOf: (seq) => this.#nearest(query, seq).passage,
      propose: (best, isAllowed) => {
        for (const seq of this.#shortlist(query, best.size, isAllowed)) {
          best.offer(seq, cosineOf(seq));
        }
      },
    };
  }

  #nearest(query: QueryCodes, seq: number): { cosine: number; passage: number | undefined } {
    const first = this.#firstRowOf(seq);
    if (first < 0) return { cosine: NaN, passage: undefined };
    if (this.#query !== query)
      new Int16Array(this.#scanner.buffer).set((this.#query = query).codes);
    let cosine = -Infinity;
    let passage = 0;
    for (let row = first; this.#seqs[row] === seq; row++) {
      const product = this.#scanner.loops.dot(this.#addressOf(row), this.#width);
      const value = Math.fround(product * this.#scales[row]! * query.scale);
      if (value <= cosine) continue;
      cosine = value;
      passage = row - first;
    }
    return { cosine, passage };
  }

  #shortlist(query: QueryCodes, best: number, isAllowed: IsAllowed): readonly number[] {
    const seqs = this.#seqs.subarray(0, this.#count);
    if (this.#sketches) {
      const estimates = this.#sketches.estimates(query.codes);
      return likeliest(seqs, estimates, shortlistFor(best, seqs.length), isAllowed);
    }
    const all: number[] = [];
    for (let row = 0; row < seqs.length; row++) {
      if (seqs[row] !== seqs[row + 1] && isAllowed(seqs[row]!)) all.push(seqs[row]!);
    }
    return all;
  }

  #sketch(): void {
    const [width, count] = [this.#width, this.#count];
    if (count < SKETCHED_FROM.rows || width < SKETCHED_FROM.width) return;
    const rows: Rows = {
      codes: new Int8Array(this.#scanner.buffer, this.#addressOf(0), count * width),
      scales: this.#scales.subarray(0, count),
    };
    // The centre moves as a scope grows, so it is taken again each time that has tripled.
    if (!this.#sketches || count >= 3 * this.#sketches.basis) {
      this.#sketches = new Sketches(rows, width);
    }
    this.#sketches.extend(rows);
  }

  #firstRowOf(seq: number): number {
    return (this.#starts[seq] ?? 0) - 1;
  }

  #addressOf(row: number): number {
    return (2 + row) * this.#width;
  }
}
