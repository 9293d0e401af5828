/** Leases, in a store that has them. */
import { eventually, expectSame as same } from "../expectations.ts";
import { A, B, C, sampleAppend, STAGING } from "../store-samples.ts";
import { ALL, type Check } from "./check.ts";

const LONG_MS = 600_000;
const heldBy = (holder: string, stream = A, work = "jobs") => ({ stream, work, holder });

export const LEASE_CHECKS: Record<string, Check> = {
  async "gives a lease to one holder until it lets go, if it has leases"({ leases }, openAgain) {
    const others = (await openAgain()).leases;
    if (!leases || !others) return;
    const racers = [leases, others, leases, others];
    const won = await Promise.all(racers.map((each, n) => each.take(heldBy(`${n}`), LONG_MS)));
    same(won.filter(Boolean).length, 1, "holders that won");
    const [winner, late] = [heldBy(`${won.indexOf(true)}`), heldBy("late")];
    same(await leases.take(winner, LONG_MS), true, "renewing");
    same(await leases.take(heldBy("late", B), LONG_MS), true, "another stream");
    same(await leases.take(heldBy("late", A, "vectors"), LONG_MS), true, "other work");
    await leases.release(late);
    same(await leases.take(late, LONG_MS), false, "after a release by someone else");
    await leases.release(winner);
    same(await leases.take(late, LONG_MS), true, "after its holder's release");
  },

  async "lets a lease run out, if it has leases"({ leases }) {
    if (!leases) return;
    await leases.take(heldBy("dead"), 20);
    await eventually(() => leases.take(heldBy("heir"), LONG_MS), "taking over a lease");
    same(await leases.take(heldBy("dead"), LONG_MS), false, "its first holder");
  },

  async "lists the due streams that no one attends to, if it has leases"({ log, leases }) {
    if (!leases) return;
    for (const stream of [A, B, C, STAGING]) await log.append([sampleAppend(stream, 0, 1)]);
    same(await leases.unattended("w", LONG_MS, ALL), [], "just after they were written");
    same(await leases.unattended("w", 0, { after: A, limit: 1 }), [B], "a page");
    await leases.take(heldBy("node"), LONG_MS);
    await log.settle(B, 1, "w");
    same(await leases.unattended("w", 0, { limit: 1 }), [C], "once one is leased and one settled");
    await leases.release(heldBy("node"));
    same(await leases.unattended("w", 0, ALL), [A, C], "once it is released");
  },

  async "counts a stream's wait from when it became due, if it has leases"({ log, leases }) {
    if (!leases) return;
    const GRACE_MS = 200;
    const isListed = async (workers: string, graceMs: number) =>
      (await leases.unattended(workers, graceMs, ALL)).includes(A);
    await log.append([sampleAppend(A, 0, 1)]);
    await eventually(() => isListed("w", GRACE_MS), "the end of its wait");
    await log.append([sampleAppend(A, 1, 2)]);
    same(await isListed("w", GRACE_MS), true, "after another append");
    await log.settle(A, 2, "x");
    same(await isListed("w", LONG_MS), true, "once other workers are done with it");
    same(await log.unsettled?.(ALL), log.unsettled && [], "unsettled, once any workers are done");
    await log.append([sampleAppend(A, 2, 3)]);
    same(await isListed("w", LONG_MS), false, "when it has just become due again");
    same(await log.unsettled?.(ALL), log.unsettled && [A], "unsettled, after an append");
  },

  // Nodes sweep again and again, and must not undo each other's word.
  async "keeps a stream settled for each kind of worker, if it has leases"({ log, leases }) {
    if (!leases) return;
    await log.append([sampleAppend(A, 0, 1)]);
    for (const workers of ["w", "x"]) await log.settle(A, 1, workers);
    const due = () => Promise.all(["w", "x", "y"].map((workers) => log.due(workers, ALL)));
    same(await due(), [[], [], [A]], "due for each");
    await log.append([sampleAppend(A, 1, 2)]);
    same(await due(), [[A], [A], [A]], "after an append");
  },
};
