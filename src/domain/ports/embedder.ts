import type { Recipient } from "./learning.ts";

/**
 * Turns texts into vectors. Annals splits long texts and normalises the results itself.
 *
 * @example
 * const embedder: Embedder = {
 *   id: "my-model-v1",
 *   dimensions: 768,
 *   embed: (texts, { signal }) => myService.embed(texts, signal),
 * };
 */
export interface Embedder extends Recipient {
  /** Names the vector space. Vectors made under different ids are never compared. */
  readonly id: string;
  /** When given, a vector of another width is an error. */
  readonly dimensions?: number;
  embed(texts: string[], options: EmbedOptions): Promise<Float32Array[]>;
}

/** An embedder that the engine opened, and so closes. */
export interface OwnEmbedder extends Embedder {
  /** Whether its model is loaded. If not, this starts loading it. */
  warmUp?(): boolean;
  close(): Promise<void>;
}

export interface EmbedOptions {
  /** A person is waiting for a `query`; a `document` is background work. */
  readonly purpose: "query" | "document";
  readonly signal: AbortSignal;
}

/** How far a model's one download has come. */
export interface DownloadProgress {
  readonly model: string;
  readonly file: string;
  readonly loadedBytes: number;
  readonly totalBytes: number;
}
