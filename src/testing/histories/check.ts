import fc from "fast-check";
import { histories, type HistoryOptions } from "./arbitraries.ts";
import { noTotals, runHistory, type RunOptions, type Totals } from "./run.ts";

export interface CheckOptions extends HistoryOptions, RunOptions {
  /** The default is 100. */
  readonly runs?: number;
  /** The default is random. A failure names its seed and path. */
  readonly seed?: number;
  /** With `seed`, goes straight to the history that failed. */
  readonly path?: string | undefined;
  /** Called after each history that passes. */
  readonly onProgress?: (passed: number) => void;
}

/**
 * Runs generated histories, and rejects with the shortest failing one that it can find.
 *
 * @example
 * test("my store keeps the promises", () => checkHistories({ stores: myStoreFactory, runs: 20 }));
 */
export async function checkHistories(options: CheckOptions = {}): Promise<Totals> {
  const { runs: numRuns = 100, seed, path, onProgress } = options;
  const totals = noTotals();
  let passed = 0;
  const property = fc.asyncProperty(histories(options), async (history) => {
    const ran = await runHistory(history, options);
    for (const name of Object.keys(totals) as (keyof Totals)[]) totals[name] += ran[name];
    onProgress?.(++passed);
  });
  await fc.assert(property, {
    numRuns,
    includeErrorInReport: true,
    // Its bias towards short arrays would spend runs on histories in which nothing meets.
    unbiased: true,
    ...(seed !== undefined && { seed }),
    ...(path !== undefined && { path }),
  });
  return totals;
}
