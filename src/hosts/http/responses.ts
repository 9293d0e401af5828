/** The answers that stream. Each is made only as fast as it is read. */
import type { ImportProgress, RestoreProgress } from "../../index.ts";
import type { Answer, Incoming } from "./exchange.ts";
import { wireErrorOf } from "./failures.ts";
import type { Step } from "./protocol.ts";

/** Waits for the first bytes, so that a failure at the start still gets its status and its code. */
export async function downloadAnswer(bytes: ReadableStream<Uint8Array>): Promise<Answer> {
  const reader = bytes.getReader();
  let first: ReadableStreamReadResult<Uint8Array> | undefined = await reader.read();
  const body = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const { done, value } = first ?? (await reader.read());
        first = undefined;
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: (reason) => reader.cancel(reason),
    },
    { highWaterMark: 0 },
  );
  return { status: 200, headers: { "content-type": "application/octet-stream" }, body };
}

/** The same bytes. `onEnd` is called, perhaps twice, when they end or fail, or their client leaves. */
export function untilEnded(
  bytes: ReadableStream<Uint8Array>,
  gone: AbortSignal,
  onEnd: () => void,
): ReadableStream<Uint8Array> {
  const reader = bytes.getReader();
  reader.closed.then(onEnd, onEnd);
  if (gone.aborted) onEnd();
  gone.addEventListener("abort", onEnd);
  return new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const { done, value } = await reader.read();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: (reason) => reader.cancel(reason),
    },
    { highWaterMark: 0 },
  );
}

/** JSON Lines, from what a producer has waiting whenever the reader is ready for more. */
export class LineFeed {
  readonly answer: Answer;
  #wake = () => {};
  #isEnding = false;
  #isCancelled = false;

  constructor(take: () => readonly unknown[], onCancel: () => void) {
    const utf8 = new TextEncoder();
    const body = new ReadableStream<Uint8Array>(
      {
        pull: async (controller) => {
          while (!this.#isCancelled) {
            const lines = take().map((value) => `${JSON.stringify(value)}\n`);
            if (lines.length > 0) return controller.enqueue(utf8.encode(lines.join("")));
            if (this.#isEnding) return controller.close();
            await new Promise<void>((resolve) => (this.#wake = resolve));
          }
        },
        cancel: () => {
          this.#isCancelled = true;
          this.#wake();
          onCancel();
        },
      },
      { highWaterMark: 0 },
    );
    this.answer = { status: 200, headers: { "content-type": "application/x-ndjson" }, body };
  }

  /** Says that there is something to take. */
  wake(): void {
    this.#wake();
  }

  /** Ends the answer once there is nothing left to take. */
  end(): void {
    this.#isEnding = true;
    this.#wake();
  }
}

type Progress = ImportProgress | RestoreProgress;

export interface Following {
  readonly onProgress: (progress: Progress) => void;
  readonly signal: AbortSignal;
}

/**
 * A slow reader gets only the latest progress. The first line fixes the status, so none is sent
 * until the upload has been accepted, and a failure before that rejects.
 */
export function progressAnswer(
  request: Incoming,
  work: (following: Following) => Promise<unknown>,
): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const gone = new AbortController();
    if (request.signal.aborted) gone.abort();
    request.signal.addEventListener("abort", () => gone.abort());

    let waiting: Step[] = [];
    const feed = new LineFeed(
      () => waiting.splice(0),
      () => gone.abort(),
    );
    const onProgress = (progress: Progress) => {
      if (progress.stage === "checking" || progress.stage === "verifying") return;
      waiting = [{ progress }];
      feed.wake();
      resolve(feed.answer);
    };
    const finish = (step: Step) => {
      waiting.push(step);
      feed.end();
      resolve(feed.answer);
    };
    work({ onProgress, signal: gone.signal }).then(
      (result) => finish({ result }),
      (cause: unknown) => {
        reject(cause);
        finish({ error: wireErrorOf(cause) });
      },
    );
  });
}
