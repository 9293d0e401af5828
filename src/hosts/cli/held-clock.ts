import type { Clock } from "../../index.ts";
import { platform } from "../../node-platform.ts";

interface Timer {
  readonly callback: () => void;
  readonly delayMs: number;
  running?: unknown;
}

/**
 * Tells the time, but runs no timer until it is released. The engine starts all its background work
 * from timers, so until then it does only what the command asks of it.
 */
export class HeldClock implements Clock {
  #held: Set<Timer> | undefined = new Set();

  readonly now = (): Date => new Date();

  readonly setTimeout = (callback: () => void, delayMs: number): Timer => {
    const timer = { callback, delayMs };
    if (this.#held) this.#held.add(timer);
    else start(timer);
    return timer;
  };

  readonly clearTimeout = (timer: Timer): void => {
    if (!this.#held?.delete(timer)) platform.timers.clearTimeout(timer.running);
  };

  release(): void {
    this.#held?.forEach(start);
    this.#held = undefined;
  }
}

function start(timer: Timer): void {
  timer.running = platform.timers.setTimeout(timer.callback, timer.delayMs);
}
