import { AnnalsError, messageOf } from "../../domain/errors.ts";
import { notCompleted, type OperationResult } from "../../domain/lifecycle/result.ts";
import type { Gathered } from "../../domain/lifecycle/sources.ts";

export interface Failure {
  /** For the trigger's state, which outlives the records: our own words, and never an error's. */
  readonly stored: string;
  /** For the caller. */
  readonly reason: string;
  readonly error?: unknown;
  readonly isOfCommit?: boolean;
}

/** What an error turned out to mean, once the trigger's state was read again. */
export type Settled =
  | { readonly as: "landed"; readonly outputIds: readonly string[] }
  | { readonly as: "overtaken" | "failed" }
  | { readonly as: "moved"; readonly startsOver: boolean };

export const failure = (what: string): Failure => ({ stored: what, reason: what });

export const failureFrom = (what: string, error: unknown): Failure => ({
  stored: error instanceof AnnalsError ? `${what} (${error.code}).` : `${what}.`,
  reason: `${what}: ${messageOf(error)}`,
  error,
});

/** How a runtime says that something is no longer as it was read. */
export const isRefusal = (error: unknown): boolean =>
  error instanceof Error &&
  "code" in error &&
  (error.code === "constraint_violation" || error.code === "not_found");

export function resultOf(
  operation: string,
  settled: Settled,
  { reason, error }: Failure,
  gathered: Gathered | undefined,
): OperationResult {
  if (settled.as === "failed") return notCompleted(operation, "failed", reason);
  if (settled.as === "landed") {
    return {
      operation,
      status: "completed",
      reason: `It was committed, though the runtime reported an error: ${messageOf(error)}`,
      outputIds: settled.outputIds,
      sourceIds: gathered?.sources.map(({ id }) => id) ?? [],
    };
  }
  const why = settled.as === "moved" ? "Its records changed while it ran." : "Another host ran it.";
  return notCompleted(operation, "skipped", why);
}

/** When the runtime could not be asked what became of it. */
export const unsettled = ({ reason, isOfCommit }: Failure): string =>
  isOfCommit
    ? `${reason} It was committed whole or not at all, and the runtime cannot now say which.`
    : `${reason} The runtime could not record that.`;
