import type { DownloadProgress, OwnEmbedder } from "../../domain/ports/embedder.ts";
import type { OwnReranker } from "../../domain/ports/reranker.ts";
import { servedModel } from "./browser/served-model.ts";
import { workerModel } from "./browser/worker-model.ts";
import { DEFAULT_MODEL, DEFAULT_RERANKER } from "./files/model-names.ts";

export interface BrowserModelOptions {
  /** A name on the Hugging Face hub, or the URL or path of a folder that is served. */
  readonly model?: string | undefined;
  readonly onDownload?: ((progress: DownloadProgress) => void) | undefined;
}

/**
 * Embeds on this device, in a worker.
 *
 * @example
 * const embedder = browserEmbedder({ model: "/models/minilm" });
 * const [vector] = await embedder.embed(["I moved to Bergen."], { purpose: "document", signal });
 * await embedder.close();
 */
export function browserEmbedder({
  model = DEFAULT_MODEL,
  onDownload,
}: BrowserModelOptions = {}): Required<Pick<OwnEmbedder, "warmUp">> & OwnEmbedder {
  const served = servedModel(model, "embedder");
  const { warmUp, run, close } = workerModel("embedding", served, onDownload);
  return {
    // A folder's contents are not known yet, so its address has to stand for them.
    id: served.isOnHub ? model : `folder-${served.folder}`,
    warmUp,
    embed: (texts, { purpose, signal }) =>
      run({ texts, purpose }, { urgent: purpose === "query", signal }),
    close,
  };
}

/** Reranks on this device, in a worker of its own. */
export function browserReranker({
  model = DEFAULT_RERANKER,
  onDownload,
}: BrowserModelOptions = {}): OwnReranker {
  const { run, close } = workerModel("reranking", servedModel(model, "reranker"), onDownload);
  return {
    id: model,
    rerank: (query, texts, { signal }) => run({ query, texts }, { urgent: true, signal }),
    close,
  };
}
