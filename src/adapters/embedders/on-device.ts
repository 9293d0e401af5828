import { AnnalsError, messageOf } from "../../domain/errors.ts";
import type { DownloadProgress, Embedder } from "../../domain/ports/embedder.ts";
import { modelSource } from "./files/model-source.ts";
import { ModelProcess } from "./link/model-process.ts";
import { SharedAttempt } from "./shared-attempt.ts";
import type { EmbeddingRequest } from "./tasks/requests.ts";

export { DEFAULT_MODEL } from "./files/model-names.ts";

/** `embedding-process.ts` as `npm run generate` bundles it, so that it needs no loader. */
const embeddingProcess = new URL("./embedding-process.generated.cjs", import.meta.url);

export interface OnDeviceOptions {
  /** A name on the Hugging Face hub, or a folder. */
  readonly model: string;
  /** Where hub models are kept. Defaults to `ANNALS_MODEL_CACHE`, then the user's cache directory. */
  readonly cacheDir?: string;
  readonly onDownload?: (progress: DownloadProgress) => void;
}

/**
 * Embeds on this device, in a child process. Nothing loads until the first `embed`, and a call
 * that follows a failure starts afresh.
 *
 * @example
 * const embedder = onDeviceEmbedder({ model: DEFAULT_MODEL });
 * const [vector] = await embedder.embed(["I moved to Bergen."], { purpose: "document", signal });
 * await embedder.close();
 */
export function onDeviceEmbedder(options: OnDeviceOptions): Embedder & { close(): Promise<void> } {
  const source = modelSource(options);
  let running: ModelProcess<EmbeddingRequest, Float32Array[]> | undefined;
  let closed = false;

  const starting = new SharedAttempt(async (signal) => {
    const files = await source.files(signal);
    signal.throwIfAborted();
    running = new ModelProcess(embeddingProcess, files);
    return running;
  });

  const explain = (cause: unknown, signal: AbortSignal): AnnalsError => {
    if (closed) return closedError();
    if (signal.aborted) return new AnnalsError("cancelled", "Embedding was cancelled.", { cause });
    const message = `The embedding model ${options.model} is unavailable: ${messageOf(cause)}`;
    return new AnnalsError("embedder_unavailable", message, { cause });
  };

  return {
    id: source.id,

    async embed(texts, { purpose, signal }) {
      if (closed) throw closedError();
      if (texts.length === 0) return [];
      try {
        const model = running?.alive ? running : await starting.join(signal);
        return await model.run({ texts, purpose }, signal);
      } catch (cause) {
        throw explain(cause, signal);
      }
    },

    async close() {
      closed = true;
      await starting.abandon();
      await running?.stop();
    },
  };
}

const closedError = () => new AnnalsError("closed", "The embedder is closed. Open a new one.");
