import { type AnnalsError, toAnnalsError } from "../../../domain/errors.ts";
import { type Change, SUBSCRIBE_PATH } from "../protocol.ts";
import type { Connection } from "./connection.ts";

const RECONNECT_MS = 2000;

/** Told why the server cannot be followed, and `undefined` once it can. */
export type OutageListener = (outage: AnnalsError | undefined) => void;

/** One connection for all listeners, which is made again when it is lost. */
export class ChangeFeed {
  readonly #connection: Connection;
  readonly #onOutage: OutageListener | undefined;
  readonly #listeners = new Set<{ listener: (change: Change) => void }>();
  #following: AbortController | undefined;
  #isPaused = false;

  constructor(connection: Connection, onOutage?: OutageListener) {
    this.#connection = connection;
    this.#onOutage = onOutage;
  }

  add(listener: (change: Change) => void): () => void {
    const subscription = { listener };
    this.#listeners.add(subscription);
    this.#startOrStop();
    return () => {
      this.#listeners.delete(subscription);
      this.#startOrStop();
    };
  }

  /** Nothing is lost by a pause: every connection begins by saying that anything may have changed. */
  setPaused(isPaused: boolean): void {
    this.#isPaused = isPaused;
    this.#startOrStop();
  }

  #startOrStop(): void {
    if (this.#isPaused || this.#listeners.size === 0) {
      this.#following?.abort();
      this.#following = undefined;
    } else if (!this.#following) {
      this.#following = new AbortController();
      void this.#follow(this.#following.signal);
    }
  }

  async #follow(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const outage = await this.#read(signal).then(() => this.#connection.lost(), toAnnalsError);
      if (signal.aborted) return;
      this.#onOutage?.(outage);
      if (outage.details.reason === "unauthorized") return;
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
    }
  }

  async #read(signal: AbortSignal): Promise<void> {
    const response = await this.#connection.post(SUBSCRIBE_PATH, {}, signal);
    this.#onOutage?.(undefined);
    for await (const change of this.#connection.lines<Change>(response, signal)) {
      for (const subscription of this.#listeners) {
        // Apart, so that a listener's fault is reported as its own, and is not taken for an outage.
        queueMicrotask(() => this.#listeners.has(subscription) && subscription.listener(change));
      }
    }
  }
}
