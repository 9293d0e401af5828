/** What came of an operation whose trigger fired, or that was asked for. */
export interface OperationResult {
  readonly operation: string;
  /** `skipped` changed nothing and is no failure: there were no sources, say, or another host was first. */
  readonly status: "completed" | "failed" | "skipped" | "unsupported";
  /** Why it did not complete, or what went wrong after it had. */
  readonly reason?: string | undefined;
  /** The records that it created or replaced. */
  readonly outputIds: readonly string[];
  /** The records that it worked from, or deleted. */
  readonly sourceIds: readonly string[];
}

export const notCompleted = (
  operation: string,
  status: Exclude<OperationResult["status"], "completed">,
  reason: string,
): OperationResult => ({ operation, status, reason, outputIds: [], sourceIds: [] });
