import type { Recipient } from "./learning.ts";

/**
 * Reads a query beside each of the best candidates, and says how well each answers it.
 *
 * @example
 * const reranker: Reranker = {
 *   id: "my-reranker-v1",
 *   rerank: (query, texts, { signal }) => myService.score(query, texts, signal),
 * };
 */
export interface Reranker extends Recipient {
  /** Names it in errors. */
  readonly id: string;
  /** One score for each text, in order. Higher is better, on any scale. */
  rerank(query: string, texts: string[], options: RerankOptions): Promise<number[]>;
}

/** A reranker that the engine opened, and so closes. */
export interface OwnReranker extends Reranker {
  close(): Promise<void>;
}

export interface RerankOptions {
  readonly signal: AbortSignal;
}
