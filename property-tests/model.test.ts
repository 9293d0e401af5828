import { expect, it } from "vitest";
import { openSqliteStore } from "../src/adapters/stores/sqlite/index.ts";
import { checkHistories } from "../src/testing/index.ts";
import { scratchFolder } from "../test/engine/support.ts";
import { runs } from "./histories.ts";
import { survivesKills } from "./soak/kills.ts";

const seeded = (count: number) => ({ seed: runs(count).seed, runs: runs(count).numRuns });

it("agrees with the model through crashes, races, late results and merges", async () => {
  const totals = await checkHistories({ ...seeded(30), maxSteps: 40 });
  expect(Object.entries(totals).filter(([, count]) => count === 0)).toEqual([]);
});

it("agrees with it on SQLite", async () => {
  const stores = () => {
    const folder = scratchFolder();
    return () => openSqliteStore(folder);
  };
  expect((await checkHistories({ ...seeded(4), maxSteps: 30, stores })).steps).toBeGreaterThan(0);
});

it("loses and revives nothing when a writer is killed", async () => {
  const totals = await survivesKills({ kills: 2, seed: runs(2).seed });
  expect(totals.acknowledged).toBeGreaterThan(0);
});
