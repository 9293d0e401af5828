import { closed } from "../../domain/errors.ts";
import type { Contract, InputOf, OutputOf } from "./protocol.ts";
import { cancelled, RunningWorker, type WorkerOptions } from "./running-worker.ts";

/**
 * Typed calls to a worker whose entry point calls `serveCalls`. The first call starts it. If it
 * dies, the pending calls are rejected and the next starts another.
 *
 * @example
 * interface Adding { setup: { base: number }; notice: never; calls: { add(amount: number): number } }
 * const link = new WorkerLink<Adding>({
 *   purpose: "adding",
 *   errorCode: "internal",
 *   load: () => import("./adding-worker.generated.js"),
 *   setup: { base: 1 },
 * });
 * await link.call("add", 2, signal);
 */
export class WorkerLink<C extends Contract> {
  readonly #options: WorkerOptions<C["setup"], C["notice"]>;
  #worker: RunningWorker<C["setup"], C["notice"]> | undefined;
  #closed = false;

  constructor(options: WorkerOptions<C["setup"], C["notice"]>) {
    this.#options = options;
  }

  async call<Name extends keyof C["calls"]>(
    name: Name,
    input: InputOf<C["calls"][Name]>,
    signal?: AbortSignal,
  ): Promise<OutputOf<C["calls"][Name]>> {
    if (this.#closed) throw closed();
    if (signal?.aborted) throw cancelled(signal.reason);
    if (!this.#worker?.alive) this.#worker = new RunningWorker(this.#options);
    return (await this.#worker.call(name, input, signal)) as OutputOf<C["calls"][Name]>;
  }

  /** Ends the worker at once, whatever it is doing. The next call starts another. */
  stop(): void {
    this.#worker?.end(cancelled("its worker was stopped"));
  }

  close(): void {
    this.#closed = true;
    this.#worker?.end(closed());
  }
}
