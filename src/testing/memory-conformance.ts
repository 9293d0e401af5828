/** What every AgentPM MemoryRuntime must do, as checks that any test runner can run. */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LIFECYCLE_CHECKS } from "./memory-conformance/lifecycle.ts";
import { LIMIT_CHECKS } from "./memory-conformance/limits.ts";
import { writePackages } from "./memory-conformance/package.ts";
import { READ_CHECKS } from "./memory-conformance/reads.ts";
import { STATE_CHECKS } from "./memory-conformance/state.ts";
import { type Check, type OpenRuntime, Skip, Subject } from "./memory-conformance/subject.ts";
import { WRITE_CHECKS } from "./memory-conformance/writes.ts";

export type { OpenRuntime };

/** Prepares a place, and returns a function that opens a runtime there each time it is called. */
export type RuntimeFactory = () => OpenRuntime | Promise<OpenRuntime>;

export interface ConformanceOptions {
  /** Where the suite's package is written and left. Otherwise each check has a temporary folder. */
  readonly folder?: string;
  /** Skips what a host checks before it sends: schemas, record types and `x-agentpm-persist`. */
  readonly trustsHost?: boolean;
}

export interface ConformanceCheck {
  readonly name: string;
  /** Rejects with what the runtime got wrong. `skipped` says what it does not advertise. */
  readonly run: () => Promise<{ readonly skipped?: string }>;
}

/**
 * Each check keeps to scopes of its own, so the place need not be empty.
 *
 * @example
 * const checks = memoryConformance(() => () => strictMemory({ command: "./my-provider" }));
 * for (const { name, run } of checks) {
 *   test(name, async (context) => {
 *     const { skipped } = await run();
 *     if (skipped) context.skip(skipped);
 *   });
 * }
 */
export const memoryConformance = (
  factory: RuntimeFactory,
  options: ConformanceOptions = {},
): ConformanceCheck[] =>
  Object.entries({
    ...WRITE_CHECKS,
    ...READ_CHECKS,
    ...LIMIT_CHECKS,
    ...STATE_CHECKS,
    ...LIFECYCLE_CHECKS,
  }).map(([name, check]) => ({ name, run: () => runCheck(check, factory, options) }));

async function runCheck(check: Check, factory: RuntimeFactory, options: ConformanceOptions) {
  const open = await factory();
  const folder = options.folder ?? (await mkdtemp(join(tmpdir(), "annals-conformance-")));
  let subject: Subject | undefined;
  try {
    subject = new Subject(open, await writePackages(folder), options.trustsHost ?? false);
    await subject.restart();
    await check(subject);
    return {};
  } catch (error) {
    if (error instanceof Skip) return { skipped: error.message };
    throw error;
  } finally {
    await subject?.close();
    if (options.folder === undefined) await rm(folder, { recursive: true, force: true });
  }
}
