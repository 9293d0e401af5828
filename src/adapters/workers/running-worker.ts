import { AnnalsError, type ErrorCode, messageOf } from "../../domain/errors.ts";
import type { Failure, FromWorker, PackedWorker, ToWorker } from "./protocol.ts";

export interface WorkerOptions<Setup, Notice> {
  /** Ends "The worker for …" in errors, such as "embedding". */
  readonly purpose: string;
  /** For failures that have no code of their own. */
  readonly errorCode: ErrorCode;
  /** `() => import("./entry.generated.js")`, which every bundler can follow. */
  readonly load: () => Promise<PackedWorker>;
  readonly setup: Setup;
  readonly onNotice?: (notice: Notice) => void;
  /** Called when a worker ends, for whatever reason. */
  readonly onEnd?: (reason: AnnalsError) => void;
}

interface Pending {
  resolve(output: unknown): void;
  reject(error: AnnalsError): void;
}

const BLOCKED =
  "could not start. If the page has a Content Security Policy, it must allow `worker-src blob:`.";

/** One worker, from the loading of its script to its end. */
export class RunningWorker<Setup, Notice> {
  readonly #options: WorkerOptions<Setup, Notice>;
  readonly #pending = new Map<number, Pending>();
  readonly #started: Promise<void>;
  #worker: Worker | undefined;
  #scriptUrl: string | undefined;
  #nextId = 0;
  #ended = false;

  constructor(options: WorkerOptions<Setup, Notice>) {
    this.#options = options;
    this.#started = this.#start().catch((cause: unknown) => {
      const advice = "Check the connection, and reload the page.";
      this.end(this.#error(`could not be loaded (${messageOf(cause)}). ${advice}`, cause));
    });
  }

  get alive(): boolean {
    return !this.#ended;
  }

  async call(name: PropertyKey, input: unknown, signal?: AbortSignal): Promise<unknown> {
    const id = this.#nextId++;
    const cancel = () => {
      this.#send({ type: "cancel", id });
      this.#pending.get(id)?.reject(cancelled(signal?.reason));
    };
    signal?.addEventListener("abort", cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.#pending.set(id, { resolve, reject });
        this.#started
          .then(() => signal?.aborted || this.#send({ type: "call", id, name, input }))
          .catch((cause: unknown) => reject(this.#error(`was not reached: ${messageOf(cause)}`)));
      });
    } finally {
      signal?.removeEventListener("abort", cancel);
      this.#pending.delete(id);
    }
  }

  /** Stops the worker at once, and rejects what is pending with `reason`. */
  end(reason: AnnalsError): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#worker?.terminate();
    if (this.#scriptUrl) URL.revokeObjectURL(this.#scriptUrl);
    for (const pending of this.#pending.values()) pending.reject(reason);
    this.#options.onEnd?.(reason);
  }

  async #start(): Promise<void> {
    const { load, purpose, setup } = this.#options;
    const { script, assets } = await load();
    if (this.#ended) return;
    this.#scriptUrl = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    try {
      this.#worker = new Worker(this.#scriptUrl, { name: `annals: ${purpose}` });
    } catch (cause) {
      return this.end(this.#error(`${BLOCKED} (${messageOf(cause)})`, cause));
    }
    this.#worker.addEventListener("message", ({ data }: MessageEvent<FromWorker>) =>
      this.#receive(data),
    );
    this.#worker.addEventListener("error", (event) => {
      // The callers are told, so it need not also reach the page as an uncaught error.
      event.preventDefault();
      // Only a script that was never run fails without a message.
      this.end(this.#error(event.message ? `stopped (${event.message}). Try again.` : BLOCKED));
    });
    this.#send({ type: "open", setup, assets });
  }

  #send(message: ToWorker): void {
    this.#worker?.postMessage(message, []);
  }

  #receive(message: FromWorker): void {
    if (this.#ended) return;
    if (message.type === "notice") this.#options.onNotice?.(message.notice as Notice);
    else if (message.type === "unusable") this.end(this.#revive(message.failure));
    else if (message.type === "done") this.#pending.get(message.id)?.resolve(message.output);
    else this.#pending.get(message.id)?.reject(this.#revive(message.failure));
  }

  #revive({ code, message, details }: Failure): AnnalsError {
    return code ? new AnnalsError(code, message, { details }) : this.#error(`failed: ${message}`);
  }

  #error(problem: string, cause?: unknown): AnnalsError {
    const { errorCode, purpose } = this.#options;
    return new AnnalsError(
      errorCode,
      `The worker for ${purpose} ${problem}`,
      cause ? { cause } : {},
    );
  }
}

export const cancelled = (cause: unknown): AnnalsError =>
  new AnnalsError("cancelled", "The work was cancelled.", { cause });
