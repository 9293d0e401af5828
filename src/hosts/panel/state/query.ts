import type { ReactiveController } from "lit";
import type { View } from "../parts/view.ts";
import type { Change } from "./changes.ts";

export interface QueryOptions {
  /** What the question depends on. When that changes, answers to the old one are dropped. */
  readonly key?: () => unknown;
  /** What makes the answer stale. The default is any event. */
  readonly follows?: Change;
  /** Shows the last answer until the next arrives, rather than flicker at each keystroke. */
  readonly lingers?: boolean;
}

/** A view's question to the engine, asked again whenever its answer may have changed. */
export class Query<Value> implements ReactiveController {
  value: Value | undefined;
  /** The key that `value` answers. */
  answered: string | undefined;
  failure: { error: unknown } | undefined;

  readonly #host: View;
  readonly #load: () => Promise<Value>;
  readonly #options: QueryOptions;
  #key: string | undefined;
  #running: object | undefined;
  #isStale = false;
  #unfollow: (() => void) | undefined;

  constructor(host: View, load: () => Promise<Value>, options: QueryOptions = {}) {
    this.#host = host;
    this.#load = load;
    this.#options = options;
    host.addController(this);
  }

  /** Whether `value` answers an earlier question. */
  get isLingering(): boolean {
    return this.answered !== this.#key;
  }

  hostConnected(): void {
    const { follows = "log" } = this.#options;
    this.#unfollow = this.#host.session.changes.follow(follows, this.refresh);
    if (this.#key !== undefined) this.refresh();
  }

  hostDisconnected(): void {
    this.#unfollow?.();
    this.#running = undefined;
  }

  hostUpdate(): void {
    const key = JSON.stringify([this.#options.key?.()]);
    if (key === this.#key) return;
    this.#key = key;
    this.failure = undefined;
    if (!this.#options.lingers) this.value = undefined;
    void this.#run(this.#load);
  }

  /** Waits its turn, so that a stream of changes neither piles up questions nor starves the view. */
  readonly refresh = (): void => {
    if (this.#running) this.#isStale = true;
    else void this.#run(this.#load);
  };

  readonly retry = (): void => {
    this.failure = undefined;
    this.#host.requestUpdate();
    this.refresh();
  };

  /** Builds on the answer, unless another is on its way. */
  protected extend(next: (value: Value) => Promise<Value>): void {
    const { value } = this;
    if (!this.#running && value !== undefined) void this.#run(() => next(value));
  }

  async #run(load: () => Promise<Value>): Promise<void> {
    const run = (this.#running = {});
    this.#isStale = false;
    let value: Value | undefined;
    let failure: { error: unknown } | undefined;
    try {
      value = await load();
    } catch (error) {
      failure = { error };
    }
    if (this.#running !== run) return;
    // A failure drops the last answer too, which may hold something that has since been erased.
    this.value = value;
    this.failure = failure;
    this.answered = this.#key;
    this.#running = undefined;
    this.#host.requestUpdate();
    if (this.#isStale) this.refresh();
  }
}
