import { setTimeout as sleep } from "node:timers/promises";

const FIRST_PAUSE_MS = 20;
const MAX_PAUSE_MS = 500;

export const DEFAULT_RECONNECT_MS = 10_000;
export const DEFAULT_TIMEOUT_MS = 60_000;

/**
 * Repeats a call through faults that may pass, for `patienceMs` from the first. `isRepeat` warns
 * that an earlier try may have taken effect, with only its reply lost.
 */
export async function reconnecting<T>(
  call: (isRepeat: boolean) => Promise<T>,
  mayPass: (fault: unknown) => boolean,
  patienceMs: number,
): Promise<T> {
  let deadline: number | undefined;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, MAX_PAUSE_MS)) {
    try {
      return await call(deadline !== undefined);
    } catch (fault) {
      deadline ??= performance.now() + patienceMs;
      if (!mayPass(fault) || performance.now() >= deadline) throw fault;
    }
    // Spread out, so that the nodes do not all return to a restarted server at once.
    await sleep(pause * (0.5 + Math.random()));
  }
}

export const MAY_HAVE_LANDED =
  "A write that was under way may yet land, whole, and is safe to repeat with the same id.";
