import { expect, it } from "vitest";
import { runs } from "../../../property-tests/histories.ts";
import { checkHistories, type StoreFactory } from "../../../src/testing/index.ts";

/** `SEED` and `RUNS` search elsewhere, or for longer. */
export function itAgreesWithTheModel(stores: StoreFactory, count: number): void {
  it("agrees with the model through crashes, races, late results and merges", async () => {
    const { seed, numRuns } = runs(count);
    const totals = await checkHistories({ stores, seed, runs: numRuns, maxSteps: 30 });
    expect(Object.entries(totals).filter(([, total]) => total === 0)).toEqual([]);
  });
}
