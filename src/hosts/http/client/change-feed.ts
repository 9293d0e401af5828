import { type AnnalsError, toAnnalsError } from "../../../domain/errors.ts";
import { type Change, SUBSCRIBE_PATH, type WireError } from "../protocol.ts";
import type { Connection } from "./connection.ts";

const RECONNECT_MS = 2000;

/** Told why the server cannot be followed, and `undefined` once it can. */
export type OutageListener = (outage: AnnalsError | undefined) => void;

/** Plain data, so that it can pass between tabs. */
export type News = { change: Change } | { outage: WireError | undefined };

/** Tells of news until the signal is aborted, or there can be no more. */
export type Source = (tell: (news: News) => void, signal: AbortSignal) => Promise<void>;

/** One connection for all listeners, which is made again when it is lost. */
export class ChangeFeed {
  readonly #connection: Connection;
  readonly #onOutage: OutageListener | undefined;
  readonly #source: Source;
  readonly #listeners = new Set<{ listener: (change: Change) => void }>();
  #following: AbortController | undefined;
  #isPaused = false;

  /** `share` may stand between the feed and the server. */
  constructor(
    connection: Connection,
    onOutage?: OutageListener,
    share = (source: Source) => source,
  ) {
    this.#connection = connection;
    this.#onOutage = onOutage;
    this.#source = share((tell, signal) => this.#follow(tell, signal));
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
      void this.#source((news) => this.#hear(news), this.#following.signal);
    }
  }

  #hear(news: News): void {
    if ("outage" in news)
      return this.#onOutage?.(news.outage && this.#connection.errorOf(news.outage));
    for (const subscription of this.#listeners) {
      // Apart, so that a listener's fault is reported as its own, and is not taken for an outage.
      queueMicrotask(() => this.#listeners.has(subscription) && subscription.listener(news.change));
    }
  }

  async #follow(tell: (news: News) => void, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const outage = await this.#read(tell, signal).then(
        () => this.#connection.lost(),
        toAnnalsError,
      );
      if (signal.aborted) return;
      const { code, message, details } = outage;
      tell({ outage: { code, message, details } });
      if (details.reason === "unauthorized") return;
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
    }
  }

  async #read(tell: (news: News) => void, signal: AbortSignal): Promise<void> {
    const response = await this.#connection.post(SUBSCRIBE_PATH, {}, signal);
    tell({ outage: undefined });
    for await (const change of this.#connection.lines<Change>(response, signal)) tell({ change });
  }
}
