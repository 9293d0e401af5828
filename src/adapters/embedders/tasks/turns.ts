/** Runs one piece of work at a time: the urgent first, and otherwise in order of arrival. */
export class Turns {
  readonly #urgent: (() => Promise<void>)[] = [];
  readonly #background: (() => Promise<void>)[] = [];
  readonly #nextLoopTurn: () => Promise<void>;
  #draining = false;

  constructor(nextLoopTurn: () => Promise<void>) {
    this.#nextLoopTurn = nextLoopTurn;
  }

  take<T>(
    { urgent, signal }: { urgent: boolean; signal: AbortSignal },
    work: () => Promise<T>,
  ): Promise<T> {
    const turn = async () => {
      signal.throwIfAborted();
      return work();
    };
    return new Promise((resolve, reject) => {
      (urgent ? this.#urgent : this.#background).push(() => turn().then(resolve, reject));
      if (!this.#draining) void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    this.#draining = true;
    for (;;) {
      // Inference blocks the thread, so new requests and cancellations are heard only here.
      await this.#nextLoopTurn();
      const turn = this.#urgent.shift() ?? this.#background.shift();
      if (!turn) break;
      await turn();
    }
    this.#draining = false;
  }
}
