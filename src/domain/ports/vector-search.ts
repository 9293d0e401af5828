/**
 * In a store that compares vectors itself, so that no engine has to load them. They are written by
 * `BlobStore.commit`, and go with their projection, or in the append that erases their event's body.
 */
export interface VectorSearch {
  /** The dot product of each vector with the query, times its scale. Nothing if their widths differ. */
  products(stream: string, projection: string, query: Int16Array): Promise<Products | undefined>;
  /** Of an event's first passage. */
  codes(stream: string, projection: string, seq: number): Promise<Int8Array | undefined>;
  /** The `seq` of each vector in a stretch, in order. */
  seqs(stream: string, projection: string, after: number, through: number): Promise<number[]>;
}

/** One row for each passage, in order. They take the place of any that their events had. */
export interface VectorRows {
  readonly seqs: Uint32Array;
  readonly scales: Float32Array;
  /** The rows end to end, all of one width. */
  readonly codes: Int8Array;
}

/** In no particular order. */
export interface Products {
  readonly seqs: Uint32Array;
  readonly passages: Uint16Array;
  readonly values: Float32Array;
}
