/** A path, bytes, a `Blob` or a stream of bytes. */
export type ByteSource =
  | string
  | Uint8Array
  | Blob
  | ReadableStream<Uint8Array>
  | AsyncIterable<Uint8Array>;

/** Holds texts outside memory for a while, where nothing else can read them. */
export interface Spool {
  /** Resolves to a function that reads the text back. */
  add(text: string): Promise<() => Promise<string>>;
  close(): Promise<void>;
}
