import type { Leadership } from "../../domain/ports/tabs.ts";
import type { Timers } from "../runtime.ts";

/** A write that is quicker than this wins its races without help. */
const GRACE_MS = 300;
const RENEWAL_MS = 1000;
/** A hold ends by itself, in case its tab was closed or frozen. */
const LEASE_MS = 4000;

interface Means {
  readonly leadership: Leadership;
  readonly timers: Timers;
  readonly newId: () => string;
}

/** Runs work in this tab, with the leader holding something back for as long as it lasts. */
export type Holding<Subject> = <T>(subject: Subject, work: () => Promise<T>) => Promise<T>;

/** `hold` runs in the leader, and keeps out of the follower's way until `released` resolves. */
export function holding<Subject>(
  { leadership, timers, newId }: Means,
  name: string,
  hold: (subject: Subject, released: Promise<void>) => Promise<unknown>,
): Holding<Subject> {
  const leases = new Map<string, { timer: unknown; release: () => void }>();
  const own = new Set<string>();

  const end = (id: string) => {
    timers.clearTimeout(leases.get(id)?.timer);
    leases.get(id)?.release();
    leases.delete(id);
  };
  const tell = leadership.atLeader(name, async (id: string, subject: Subject, isHeld: boolean) => {
    // The tab that asked may have become the leader since.
    if (!isHeld || own.has(id)) return end(id);
    const lease = leases.get(id);
    const timer = timers.setTimeout(() => end(id), LEASE_MS);
    if (lease) {
      timers.clearTimeout(lease.timer);
      lease.timer = timer;
    } else {
      const released = new Promise<void>((release) => leases.set(id, { timer, release }));
      hold(subject, released).catch(() => undefined);
    }
  });

  return async (subject, work) => {
    if (leadership.isLeader) return work();
    const id = newId();
    const say = (isHeld: boolean) => void tell(id, subject, isHeld).catch(() => undefined);
    const renew = () => {
      own.add(id);
      say(true);
      timer = timers.setTimeout(renew, RENEWAL_MS);
    };
    let timer = timers.setTimeout(renew, GRACE_MS);
    try {
      return await work();
    } finally {
      timers.clearTimeout(timer);
      if (own.delete(id)) say(false);
    }
  };
}
