import type { OwnEmbedder } from "../../domain/ports/embedder.ts";
import type { OwnReranker } from "../../domain/ports/reranker.ts";
import type { SourceOptions as OnDeviceOptions } from "./files/model-source.ts";
import { localModel } from "./link/local-model.ts";

export { DEFAULT_MODEL, DEFAULT_RERANKER } from "./files/model-names.ts";
export type { OnDeviceOptions };

/**
 * Embeds on this device, in a child process.
 *
 * @example
 * const embedder = onDeviceEmbedder({ model: DEFAULT_MODEL });
 * const [vector] = await embedder.embed(["I moved to Bergen."], { purpose: "document", signal });
 * await embedder.close();
 */
export function onDeviceEmbedder(options: OnDeviceOptions): OwnEmbedder {
  const { id, run, close } = localModel("embedding", options);
  return { id, embed: (texts, { purpose, signal }) => run({ texts, purpose }, signal), close };
}

/** Reranks on this device, in a child process of its own, so that it never waits for indexing. */
export function onDeviceReranker(options: OnDeviceOptions): OwnReranker {
  const { run, close } = localModel("reranking", options);
  return {
    id: options.model,
    rerank: (query, texts, { signal }) => run({ query, texts }, signal),
    close,
  };
}
