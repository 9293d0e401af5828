import type { DownloadProgress } from "../../../domain/ports/embedder.ts";
import { fetchFile, NotFoundError, whyNotFetched } from "./fetch-file.ts";
import { hubFolder } from "./model-names.ts";

export interface HubModel {
  readonly model: string;
  readonly endpoint: string;
  readonly signal: AbortSignal;
  readonly onDownload?: (progress: DownloadProgress) => void;
  /** How long to wait for the next byte. */
  readonly stallTimeoutMs?: number;
}

export class DownloadError extends Error {
  constructor(file: string, endpoint: string, cause: unknown) {
    super(
      `${whyNotFetched(file, endpoint, cause)}. It is needed only once: check the ` +
        `connection, set HF_ENDPOINT to a mirror, or name a folder that holds the model.`,
      { cause },
    );
  }
}

/** Streams one file of a model. Ends normally only if all of it came. */
export async function* download(file: string, hub: HubModel): AsyncGenerator<Uint8Array> {
  const { model, endpoint, signal, onDownload, stallTimeoutMs } = hub;
  try {
    yield* fetchFile(file, {
      url: `${hubFolder(model, endpoint)}/${file}`,
      // Otherwise Content-Length would count compressed bytes.
      init: { headers: { "accept-encoding": "identity" }, signal },
      onProgress: (progress) => onDownload?.({ model, file, ...progress }),
      stallTimeoutMs,
    });
  } catch (cause) {
    throw cause instanceof NotFoundError ? cause : new DownloadError(file, endpoint, cause);
  }
}
