import { messageOf } from "../../../domain/errors.ts";
import type { DownloadProgress } from "../../../domain/ports/embedder.ts";

const STALL_TIMEOUT_MS = 60_000;

/** The hub answers 401 for a repository that does not exist, so as not to reveal private ones. */
const NOT_ON_HUB = new Set([401, 404]);

export interface HubModel {
  readonly model: string;
  readonly endpoint: string;
  readonly signal: AbortSignal;
  readonly onDownload?: (progress: DownloadProgress) => void;
  /** How long to wait for the next byte. */
  readonly stallTimeoutMs?: number;
}

export class NotOnHubError extends Error {}

export class DownloadError extends Error {
  constructor(file: string, endpoint: string, cause: unknown) {
    // An endpoint may carry a mirror's password, and this message is shown and logged.
    const problem = `${file} could not be fetched from ${endpoint} (${rootCause(cause)})`;
    super(
      `${problem.replaceAll(/\/\/[^/\s]*@/g, "//")}. It is needed only once: check the ` +
        `connection, set HF_ENDPOINT to a mirror, or name a folder that holds the model.`,
      { cause },
    );
  }
}

/** Streams one file of a model. Ends normally only if all of it came. */
export async function* download(file: string, hub: HubModel): AsyncGenerator<Uint8Array> {
  const { model, endpoint, onDownload, stallTimeoutMs = STALL_TIMEOUT_MS } = hub;
  const request = new AbortController();
  const stalled = () => request.abort(new Error(`nothing came for ${stallTimeoutMs / 1000} s`));
  const stallTimer = setTimeout(stalled, stallTimeoutMs);
  try {
    const response = await fetch(`${endpoint.replace(/\/+$/, "")}/${model}/resolve/main/${file}`, {
      // Otherwise Content-Length would count compressed bytes.
      headers: { "accept-encoding": "identity" },
      signal: AbortSignal.any([hub.signal, request.signal]),
    });
    if (NOT_ON_HUB.has(response.status)) throw new NotOnHubError();
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);

    const statedBytes = Number(response.headers.get("content-length"));
    let loadedBytes = 0;
    for await (const chunk of response.body) {
      stallTimer.refresh();
      if (loadedBytes === 0 && !startsLike(file, chunk)) {
        throw new Error("something else came instead, perhaps a network's sign-in page");
      }
      loadedBytes += chunk.length;
      onDownload?.({ model, file, loadedBytes, totalBytes: Math.max(statedBytes, loadedBytes) });
      yield chunk;
    }
    if (loadedBytes === 0 || loadedBytes < statedBytes) throw new Error("it was cut short");
  } catch (cause) {
    throw cause instanceof NotOnHubError ? cause : new DownloadError(file, endpoint, cause);
  } finally {
    clearTimeout(stallTimer);
    request.abort();
  }
}

/** An ONNX file opens with the protobuf tag of its version field. */
const startsLike = (file: string, start: Uint8Array): boolean =>
  file.endsWith(".onnx") ? start[0] === 0x08 : /^\s*(\{|$)/.test(new TextDecoder().decode(start));

/** `fetch` says only "fetch failed", and keeps the reason in `cause`. */
function rootCause(error: unknown): string {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : messageOf(error);
}
