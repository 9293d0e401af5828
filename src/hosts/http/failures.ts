import { toAnnalsError } from "../../domain/errors.ts";
import { type Answer, JSON_HEADERS, responseOf } from "./exchange.ts";
import type { WireError } from "./protocol.ts";

const STATUSES: Partial<Record<WireError["code"], number>> = {
  invalid_input: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  already_retired: 409,
  cancelled: 409,
  id_conflict: 409,
  repair_would_lose: 409,
  store_read_only: 409,
  forgotten: 410,
  too_large: 413,
  file_damaged: 422,
  file_unreadable: 422,
  file_unrecognised: 422,
  import_unreadable: 422,
  import_unrecognised: 422,
  wrong_passphrase: 422,
  rate_limited: 429,
  unsupported: 501,
  model_reply_invalid: 502,
  closed: 503,
  embedder_unavailable: 503,
  model_unavailable: 503,
  reranker_unavailable: 503,
  store_busy: 503,
  store_unavailable: 503,
  store_unprovisioned: 503,
  store_full: 507,
};

interface Extras {
  /** Where HTTP has a more exact one than the code's. */
  readonly status?: number;
  readonly headers?: Readonly<Record<string, string>>;
  readonly details?: WireError["details"];
}

/** A request that never reached the engine. */
export class Refusal extends Error {
  readonly code: WireError["code"];
  readonly extras: Extras;

  constructor(code: WireError["code"], message: string, extras: Extras = {}) {
    super(message);
    this.code = code;
    this.extras = extras;
  }
}

export const malformed = (message: string): Refusal => new Refusal("invalid_input", message);

export function wireErrorOf(cause: unknown): WireError {
  if (cause instanceof Refusal) {
    return { code: cause.code, message: cause.message, details: cause.extras.details ?? {} };
  }
  const { code, message, details } = toAnnalsError(cause);
  return { code, message, details };
}

export function errorAnswer(cause: unknown): Answer {
  const error = wireErrorOf(cause);
  const { status = STATUSES[error.code] ?? 500, headers } =
    cause instanceof Refusal ? cause.extras : {};
  return { status, headers: { ...JSON_HEADERS, ...headers }, body: JSON.stringify({ error }) };
}

export const errorResponse = (cause: unknown): Response => responseOf(errorAnswer(cause));
