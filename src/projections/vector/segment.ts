import { AnnalsError } from "../../domain/errors.ts";
import { type Event, isLive } from "../../domain/events.ts";
import { pack, unpack } from "../segments/container.ts";
import { columnJoiner, indexedText, ROW, rowKindOf } from "../segments/segment.ts";
import type { Segment, SegmentFormat } from "../segments/segment.ts";
import { passagesOf } from "../text/passages.ts";

/** One row for each passage, in order: a unit vector as `width` 8-bit codes times a scale. */
export interface VectorSegment extends Segment {
  readonly scales: Float32Array;
  readonly codes: Int8Array;
}

/** Vectors are padded with zeros to whole SIMD lanes. */
export const paddedWidth = (dimensions: number): number => Math.ceil(dimensions / 16) * 16;

export const widthOf = ({ codes, seqs }: VectorSegment): number =>
  codes.length / (seqs.length || 1);

/** Writes the vector's direction as integers up to `range`, and returns their scale. */
export function quantise(
  vector: Float32Array,
  range: number,
  codes: Int8Array | Int16Array,
): number {
  let [largest, squares] = [0, 0];
  for (const value of vector) {
    largest = Math.max(largest, Math.abs(value));
    squares += value * value;
  }
  if (largest === 0) return 0;
  for (let i = 0; i < vector.length; i++) codes[i] = Math.round((vector[i]! / largest) * range);
  return largest / range / Math.sqrt(squares);
}

/** Small enough that a dot product of 8,192 dimensions fits in 32 bits. */
const QUERY_RANGE = 2047;

/** A row's cosine is the dot product of its codes with these, times both scales. */
export interface QueryCodes {
  readonly codes: Int16Array;
  readonly scale: number;
}

export function quantiseQuery(query: Float32Array): QueryCodes {
  const codes = new Int16Array(paddedWidth(query.length));
  return { codes, scale: quantise(query, QUERY_RANGE, codes) };
}

export const widthChanged = (): AnnalsError =>
  new AnnalsError(
    "embedder_unavailable",
    "The embedder now gives vectors of another width under the same id. Give it a new id.",
  );

export function passageRows(events: readonly Event[]) {
  return events.flatMap((event) => {
    const text = indexedText(event);
    if (text === undefined) return [];
    const hasAuthor = isLive(event, "message.observed") || isLive(event, "memory.saved");
    const speaker = hasAuthor && event.body.author ? `${event.body.author}: ` : "";
    return passagesOf(text).map((passage, index) => ({
      seq: event.seq,
      kind: index === 0 ? rowKindOf(event) : ROW.extra,
      text: speaker + passage,
    }));
  });
}

export async function buildVectorSegment(
  events: readonly Event[],
  embed: (texts: string[]) => Promise<Float32Array[]>,
): Promise<VectorSegment> {
  const rows = passageRows(events);
  const vectors = await embed(rows.map(({ text }) => text));
  const width = paddedWidth(vectors[0]?.length ?? 0);
  const codes = new Int8Array(rows.length * width);
  return {
    seqs: Uint32Array.from(rows, ({ seq }) => seq),
    kinds: Uint8Array.from(rows, ({ kind }) => kind),
    scales: Float32Array.from(vectors, (v, row) => quantise(v, 127, codes.subarray(row * width))),
    codes,
  };
}

/** Where the store searches vectors, a segment only says which passages have one. */
export const withVectorsApart = (vectors: VectorSegment) => ({
  segment: { ...vectors, codes: new Int8Array(0) },
  vectors,
});

export const vectorFormat: SegmentFormat<VectorSegment> = {
  version: 1,
  encode: ({ seqs, kinds, scales, codes }) => pack([seqs, kinds, scales, codes]),
  decode(bytes) {
    const next = unpack(bytes);
    return {
      seqs: next(Uint32Array),
      kinds: next(Uint8Array),
      scales: next(Float32Array),
      codes: next(Int8Array),
    };
  },
  merge(segments, without) {
    const [width = 0, ...others] = new Set(segments.map(widthOf).filter(Boolean));
    if (others.length > 0) throw widthChanged();
    const join = columnJoiner(segments, without);
    return {
      seqs: join(Uint32Array, (s) => s.seqs),
      kinds: join(Uint8Array, (s) => s.kinds),
      scales: join(Float32Array, (s) => s.scales),
      codes: join(Int8Array, (s) => s.codes, width),
    };
  },
};
