import type { Exclusively, Leases } from "../domain/ports/leases.ts";
import type { Timers } from "./runtime.ts";

const PAUSE_MS = 200;
/** Two renewals may fail before a lease runs out. */
const RENEWALS_PER_LEASE = 3;

/** The timers must be real ones, as the store's clock is. */
export function leasing(
  leases: Leases,
  durationMs: number,
  timers: Timers,
  newId: () => string,
): Exclusively {
  return async (stream, work, run) => {
    const lease = { stream, work, holder: newId() };
    if (!(await leases.take(lease, durationMs))) {
      await new Promise<void>((resolve) => timers.setTimeout(resolve, PAUSE_MS));
      return false;
    }

    let renewal: Promise<unknown> | undefined;
    const renewLater = (): unknown =>
      timers.setTimeout(() => {
        // A lease that is lost costs only some work done twice.
        renewal = leases.take(lease, durationMs).catch(() => undefined);
        timer = renewLater();
      }, durationMs / RENEWALS_PER_LEASE);
    let timer = renewLater();
    try {
      await run();
      return true;
    } finally {
      timers.clearTimeout(timer);
      await renewal;
      await leases.release(lease).catch(() => undefined);
    }
  };
}
