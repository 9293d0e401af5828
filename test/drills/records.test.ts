import { afterEach, expect, it, vi } from "vitest";
import { Lifecycle } from "../../src/actors/lifecycle/index.ts";
import { Annals } from "../../src/annals.ts";
import { runDrills } from "../../src/testing/drills/index.ts";
import { scratchFolder } from "../files.ts";
import { blueprintOf, consolidate, count, hostOf, space } from "../lifecycle/support.ts";

afterEach(() => void vi.restoreAllMocks());

const failures = ({ results }) => results.flatMap(({ checks }) => checks.filter(({ ok }) => !ok));

/** Nothing but records, some of them long expired by the time of the drill. */
async function storeOfRecords() {
  const store = await scratchFolder();
  const card = space("document", { retention: { ttl: "PT1S", on_expire: "delete" } });
  const blueprint = blueprintOf({ op: consolidate("turns", "card", count("turns", 2)) }, { card });
  const { annals, say } = await hostOf(blueprint, { store });
  await say("turns", "a b c");
  await annals.close();
  return store;
}

it("brings a store of records through SIGKILL, lost tables and a restore", async () => {
  const only = ["kill-records", "lost-projections", "corrupt-projections", "lost-device"];
  const report = await runDrills({ store: await storeOfRecords(), only, seed: 1 });
  expect([failures(report), report.results.length]).toEqual([[], 4]);
});

it("catches a backup that leaves records out", async () => {
  const { value: backup } = Object.getOwnPropertyDescriptor(Annals.prototype, "backup");
  vi.spyOn(Annals.prototype, "backup").mockImplementation(function (options) {
    return backup.call(this, { ...options, scope: { drill: "nothing" } });
  });
  const report = await runDrills({ store: await storeOfRecords(), only: ["lost-device"] });
  expect(failures(report)).toContainEqual({
    claim: "what the store held before is unchanged",
    ok: false,
    detail: expect.stringMatching(/^stream r\w+ differs$/),
  });
});

it("catches a trigger that a crash lost", async () => {
  vi.spyOn(Lifecycle.prototype, "runDue").mockResolvedValue([]);
  // This seed kills the child between a write and its operation's commit.
  const report = await runDrills({ only: ["kill-records"], seed: 1 });
  expect(failures(report)).toMatchObject([{ claim: "each trigger ran its operation once" }]);
});
