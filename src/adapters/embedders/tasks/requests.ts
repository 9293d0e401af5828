// What the host may ask of each task. The rest of this folder runs only in a child process or a worker.
import type { EmbedOptions } from "../../../domain/ports/embedder.ts";

export interface EmbeddingRequest {
  readonly texts: readonly string[];
  readonly purpose: EmbedOptions["purpose"];
}

export interface RerankingRequest {
  readonly query: string;
  readonly texts: readonly string[];
}

interface Tasks {
  embedding: { request: EmbeddingRequest; answer: Float32Array };
  reranking: { request: RerankingRequest; answer: number };
}

export type TaskName = keyof Tasks;

export type RequestOf<Name extends TaskName> = Tasks[Name]["request"];

/** One for each text of the request. */
export type AnswersOf<Name extends TaskName> = Tasks[Name]["answer"][];
