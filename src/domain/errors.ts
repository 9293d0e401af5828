/** Stable, machine-readable causes. The union may gain members. */
export type ErrorCode =
  | "invalid_input"
  | "too_large"
  | "not_found"
  | "id_conflict"
  | "already_retired"
  | "forgotten"
  | "import_unreadable"
  | "import_unrecognised"
  | "file_unreadable"
  | "file_unrecognised"
  | "file_damaged"
  | "wrong_passphrase"
  | "repair_would_lose"
  | "embedder_unavailable"
  | "reranker_unavailable"
  | "model_unavailable"
  | "model_reply_invalid"
  | "store_unavailable"
  | "store_busy"
  | "store_full"
  | "store_read_only"
  | "store_damaged"
  | "store_too_new"
  | "store_unprovisioned"
  | "package_invalid"
  | "package_unavailable"
  | "contract_violation"
  | "constraint_violation"
  | "capacity_exceeded"
  | "not_bound"
  | "operation_failed"
  | "provider_failed"
  | "unsupported"
  | "cancelled"
  | "closed"
  | "internal";

/**
 * Every rejection from Annals. `code` is for programs; `message` names the cause and the way out.
 *
 * @example
 * await scope.correct(id, text).catch((error) => {
 *   if (error instanceof AnnalsError && error.code === "already_retired") retry(error.details.successor);
 * });
 */
export class AnnalsError extends Error {
  override readonly name = "AnnalsError";
  /** Lets `Effect.catchTag("AnnalsError", …)` narrow it. */
  readonly _tag = "AnnalsError";
  readonly code: ErrorCode;
  /** What a caller needs to recover, such as the `successor` of a retired memory. */
  readonly details: Readonly<Record<string, unknown>>;

  constructor(
    code: ErrorCode,
    message: string,
    options: { cause?: unknown; details?: Record<string, unknown> } = {},
  ) {
    super(message, "cause" in options ? { cause: options.cause } : undefined);
    this.code = code;
    this.details = options.details ?? {};
  }
}

export const messageOf = (cause: unknown): string =>
  cause instanceof Error ? cause.message : String(cause);

/** Passes an `AnnalsError` through, and wraps anything else under `code`. */
export const toAnnalsError = (cause: unknown, code: ErrorCode = "internal"): AnnalsError =>
  cause instanceof AnnalsError ? cause : new AnnalsError(code, messageOf(cause), { cause });

export function rethrow(cause: unknown): never {
  throw toAnnalsError(cause);
}

export const closed = (): AnnalsError =>
  new AnnalsError("closed", "This engine is closed. Open another with openAnnals().");
