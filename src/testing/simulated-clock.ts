import type { Clock } from "../domain/ports/clock.ts";

export interface SimulatedClock extends Required<Clock> {
  /** Runs each timer that falls due on the way, in order and at its own time. */
  advance(ms: number): void;
  /** How many timers are waiting. */
  readonly pending: number;
}

interface Timer {
  readonly callback: () => void;
  readonly at: number;
}

/**
 * A clock that moves only when told to. An engine starts its background work from these timers.
 *
 * @example
 * const clock = simulatedClock("2026-01-01");
 * const annals = await openAnnals({ store: ":memory:", clock });
 * clock.advance(24 * 60 * 60 * 1000);
 */
export function simulatedClock(start = "2026-01-01"): SimulatedClock {
  let now = Date.parse(start);
  if (Number.isNaN(now)) throw new RangeError(`A clock starts at an ISO 8601 time, not ${start}.`);
  const timers = new Set<Timer>();
  const firstDueBy = (end: number) =>
    [...timers].filter(({ at }) => at <= end).toSorted((a, b) => a.at - b.at)[0];

  return {
    now: () => new Date(now),
    setTimeout(callback, delayMs) {
      const timer = { callback, at: now + Math.max(0, delayMs) };
      timers.add(timer);
      return timer;
    },
    clearTimeout: (timer) => void timers.delete(timer as Timer),
    advance(ms) {
      if (!Number.isFinite(ms) || ms < 0) throw new RangeError(`A clock cannot advance ${ms} ms.`);
      const end = now + ms;
      for (let timer = firstDueBy(end); timer; timer = firstDueBy(end)) {
        timers.delete(timer);
        now = timer.at;
        timer.callback();
      }
      now = end;
    },
    get pending() {
      return timers.size;
    },
  };
}
