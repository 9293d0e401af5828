// What the host may ask of each task. The rest of this folder runs only in a child process or a worker.
import type { EmbedOptions } from "../../../domain/ports/embedder.ts";

export interface EmbeddingRequest {
  readonly texts: readonly string[];
  readonly purpose: EmbedOptions["purpose"];
}
