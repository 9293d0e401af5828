interface Attempt<T> {
  readonly outcome: Promise<T>;
  readonly controller: AbortController;
  waiting: number;
}

/**
 * Slow work that concurrent callers share. It stops when the last of them leaves, and its outcome
 * is not remembered: the next caller starts it again.
 */
export class SharedAttempt<T> {
  readonly #work: (signal: AbortSignal) => Promise<T>;
  #current: Attempt<T> | undefined;

  constructor(work: (signal: AbortSignal) => Promise<T>) {
    this.#work = work;
  }

  async join(signal: AbortSignal): Promise<T> {
    signal.throwIfAborted();
    if (!this.#current || this.#current.controller.signal.aborted) this.#current = this.#begin();
    const attempt = this.#current;
    attempt.waiting++;
    try {
      return await untilAborted(attempt.outcome, signal);
    } finally {
      if (--attempt.waiting === 0) attempt.controller.abort();
    }
  }

  /** Stops the work, whoever waits for it, and resolves once it has cleaned up. */
  async abandon(): Promise<void> {
    this.#current?.controller.abort();
    await Promise.allSettled([this.#current?.outcome]);
  }

  #begin(): Attempt<T> {
    const controller = new AbortController();
    return { outcome: this.#work(controller.signal), controller, waiting: 0 };
  }
}

const untilAborted = <T>(outcome: Promise<T>, signal: AbortSignal): Promise<T> =>
  new Promise((resolve, reject) => {
    const leave = () => reject(signal.reason);
    signal.addEventListener("abort", leave);
    void outcome.then(resolve, reject).finally(() => signal.removeEventListener("abort", leave));
  });
