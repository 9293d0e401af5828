import { type AnnalsError, closed } from "../../domain/errors.ts";
import type { DownloadProgress, OwnEmbedder } from "../../domain/ports/embedder.ts";
import { WorkerLink } from "../workers/link.ts";
import type { EmbeddingContract } from "./browser/contract.ts";
import { servedModel } from "./browser/served-model.ts";
import { DEFAULT_MODEL } from "./files/model-names.ts";

const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 5 * 60_000;

export interface BrowserEmbedderOptions {
  /** A name on the Hugging Face hub, or the URL or path of a folder that is served. */
  readonly model?: string | undefined;
  readonly onDownload?: ((progress: DownloadProgress) => void) | undefined;
}

/**
 * Embeds on this device, in a worker. Nothing loads until the first `warmUp` or `embed`.
 *
 * @example
 * const embedder = browserEmbedder({ model: "/models/minilm" });
 * const [vector] = await embedder.embed(["I moved to Bergen."], { purpose: "document", signal });
 * await embedder.close();
 */
export function browserEmbedder({
  model = DEFAULT_MODEL,
  onDownload,
}: BrowserEmbedderOptions = {}): Required<Pick<OwnEmbedder, "warmUp">> & OwnEmbedder {
  const served = servedModel(model);
  let state: "unloaded" | "loading" | "loaded" | "closed" = "unloaded";
  /** How the last load ended, until one succeeds. */
  let failure: { error: AnnalsError; waitMs: number; retryAt: number } | undefined;

  const link = new WorkerLink<EmbeddingContract>({
    purpose: "embedding",
    errorCode: "embedder_unavailable",
    load: () => import("./browser/embedding-worker.generated.js"),
    setup: served,
    onNotice: (progress) => onDownload?.(progress),
    onEnd(error) {
      if (state === "loading") {
        const waitMs = failure ? Math.min(failure.waitMs * 2, LONGEST_RETRY_MS) : FIRST_RETRY_MS;
        failure = { error, waitMs, retryAt: performance.now() + waitMs };
      }
      if (state !== "closed") state = "unloaded";
    },
  });

  function load(): void {
    if (state !== "unloaded") return;
    state = "loading";
    link.call("load", undefined).then(
      () => {
        if (state === "loading") [state, failure] = ["loaded", undefined];
      },
      // A load fails only by ending its worker, and `onEnd` has the reason.
      () => {},
    );
  }

  function warmUp(): boolean {
    if (!failure || performance.now() >= failure.retryAt) load();
    // After a failure, a query should go ahead and be told the cause.
    return state === "loaded" || failure !== undefined;
  }

  return {
    // A folder's contents are not known yet, so its address has to stand for them.
    id: served.isOnHub ? model : `folder-${served.folder}`,
    warmUp,

    async embed(texts, { purpose, signal }) {
      if (state === "closed") throw closed();
      if (texts.length === 0) return [];
      if (failure && purpose === "query") {
        // A person does not wait for another attempt. Background work does, at its own pace.
        warmUp();
        throw failure.error;
      }
      if (!signal.aborted) load();
      return link.call("embed", { texts, purpose }, signal);
    },

    async close() {
      state = "closed";
      link.close();
    },
  };
}
