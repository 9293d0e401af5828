/** The few assertions that the kit needs, which work in any runtime and under any test runner. */
import { AnnalsError } from "../domain/errors.ts";
import { canonicalJson } from "../domain/keys.ts";

/** Compares as JSON, so the order of keys and the prototype of a row do not count. */
export function expectSame(actual: unknown, expected: unknown, what: string): void {
  const show = (value: unknown) => (value === undefined ? "undefined" : canonicalJson(value));
  const [got, wanted] = [show(actual), show(expected)];
  if (got === wanted) return;
  throw new Error(`${what}: expected ${wanted.slice(0, 500)}, got ${got.slice(0, 500)}`);
}

/** The work may succeed or fail, but may fail only with an `AnnalsError`. */
export async function expectNoRawError(work: () => Promise<unknown>, what: string): Promise<void> {
  await work().catch((error: unknown) => {
    if (error instanceof AnnalsError) return;
    throw new Error(`${what} rejected with something other than an AnnalsError`, { cause: error });
  });
}

export async function eventually(
  isReached: () => boolean | Promise<boolean>,
  what: string,
): Promise<void> {
  const [pauseMs, patienceMs] = [20, 30_000];
  for (let waitedMs = 0; !(await isReached()); waitedMs += pauseMs) {
    if (waitedMs >= patienceMs) throw new Error(`${what}: it never happened`);
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
  }
}
