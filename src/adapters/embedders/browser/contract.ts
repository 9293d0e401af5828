import type { DownloadProgress } from "../../../domain/ports/embedder.ts";
import type { EmbeddingRequest } from "../tasks/requests.ts";

export interface ServedModel {
  /** As the host gave it. */
  readonly model: string;
  /** The absolute URL of the folder that holds its files. */
  readonly folder: string;
  readonly isOnHub: boolean;
}

export interface EmbeddingContract {
  setup: ServedModel;
  notice: DownloadProgress;
  calls: {
    /** Does nothing but wait for the model, as every call does. */
    load(input: undefined): void;
    embed(request: EmbeddingRequest): Float32Array[];
  };
}
