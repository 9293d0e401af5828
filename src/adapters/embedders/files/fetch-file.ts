import { messageOf } from "../../../domain/errors.ts";

const STALL_TIMEOUT_MS = 60_000;

/** The hub answers 401 for a repository that does not exist, so as not to reveal private ones. */
const NOT_FOUND = new Set([401, 404]);

export class NotFoundError extends Error {}

/** The server answered, with something that is not the file. */
export class WrongContentError extends Error {}

interface FileRequest {
  readonly url: string;
  readonly init: RequestInit;
  readonly onProgress: (progress: { loadedBytes: number; totalBytes: number }) => void;
  /** How long to wait for the next byte. */
  readonly stallTimeoutMs?: number | undefined;
}

/** Streams one file of a model, in any runtime. Ends normally only if all of it came. */
export async function* fetchFile(
  file: string,
  { url, init, onProgress, stallTimeoutMs = STALL_TIMEOUT_MS }: FileRequest,
): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const request = new AbortController();
  const stalled = () => request.abort(new Error(`nothing came for ${stallTimeoutMs / 1000} s`));
  let stallTimer = setTimeout(stalled, stallTimeoutMs);
  try {
    const signal = init.signal ? AbortSignal.any([init.signal, request.signal]) : request.signal;
    const response = await fetch(url, { ...init, signal });
    if (NOT_FOUND.has(response.status)) throw new NotFoundError();
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);

    const statedBytes = Number(response.headers.get("content-length"));
    let loadedBytes = 0;
    // Not every browser can iterate a stream.
    const reader = response.body.getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      clearTimeout(stallTimer);
      stallTimer = setTimeout(stalled, stallTimeoutMs);
      if (loadedBytes === 0 && !startsLike(file, next.value)) {
        throw new WrongContentError(
          "something else came instead, perhaps a network's sign-in page",
        );
      }
      loadedBytes += next.value.length;
      onProgress({ loadedBytes, totalBytes: Math.max(statedBytes, loadedBytes) });
      yield next.value;
    }
    if (loadedBytes === 0 || loadedBytes < statedBytes) throw new Error("it was cut short");
  } finally {
    clearTimeout(stallTimer);
    request.abort();
  }
}

/** Says why, without the password that an address may carry: this message is shown and logged. */
export const whyNotFetched = (file: string, from: string, cause: unknown): string =>
  `${file} could not be fetched from ${from} (${rootCause(cause)})`.replaceAll(
    /\/\/[^/\s]*@/g,
    "//",
  );

/** An ONNX file opens with the protobuf tag of its version field. */
const startsLike = (file: string, start: Uint8Array): boolean =>
  file.endsWith(".onnx") ? start[0] === 0x08 : /^\s*(\{|$)/.test(new TextDecoder().decode(start));

/** Node's `fetch` says only "fetch failed", and keeps the reason in `cause`. */
function rootCause(error: unknown): string {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : messageOf(error);
}
