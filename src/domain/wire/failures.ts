/** A failure as the wire has it, and as Annals does. */
import * as Predicate from "effect/Predicate";
import { AnnalsError, type ErrorCode } from "../errors.ts";
import { defined } from "../values.ts";
import type { Service, WireError } from "./frames.ts";
import { printable } from "./lines.ts";
import { fieldsOf } from "./shapes.ts";

/** For a provider that gave no answer, or no code of its own. */
const FAILED: Readonly<Record<Service, string>> = {
  memory: "memory_runtime_failed",
  knowledge: "knowledge_runtime_failed",
  embedding: "embedding_provider_failed",
  model: "model_provider_failed",
};

const MALFORMED: Readonly<Record<Service, string>> = {
  memory: "malformed_memory_runtime_response",
  knowledge: "malformed_knowledge_runtime_response",
  embedding: "malformed_embedding_response",
  model: "malformed_model_response",
};

/** The refusals that a caller can act on, whoever the provider is. */
const REFUSALS = new Map<string, ErrorCode>([
  ["not_found", "not_found"],
  ["constraint_violation", "constraint_violation"],
  ["record_type_mismatch", "constraint_violation"],
  ["contract_violation", "contract_violation"],
  ["capacity_exceeded", "capacity_exceeded"],
]);

export interface Provider {
  readonly service: Service;
  readonly registryId?: string | undefined;
}

export const nameOf = ({ service, registryId }: Provider): string =>
  `The ${service} provider${registryId === undefined ? "" : ` ${JSON.stringify(registryId)}`}`;

/** `what` completes "The provider …". */
export const providerFailed = (provider: Provider, what: string, details = {}): AnnalsError =>
  new AnnalsError("provider_failed", `${nameOf(provider)} ${what}`, {
    details: defined({
      provider: provider.registryId,
      wireCode: FAILED[provider.service],
      ...details,
    }),
  });

export const malformedAnswer = (provider: Provider, problem: string): AnnalsError =>
  providerFailed(
    provider,
    `gave an answer that breaks the protocol: ${printable(problem)}. Correct the provider, or use another.`,
    { wireCode: MALFORMED[provider.service] },
  );

export function errorFrom(provider: Provider, error: WireError, cause?: unknown): AnnalsError {
  const code = REFUSALS.get(error.code);
  const message = printable(error.message);
  return new AnnalsError(
    code ?? "provider_failed",
    code ? message : `${nameOf(provider)} failed (${printable(error.code, 80)}): ${message}`,
    {
      ...(cause !== undefined && { cause }),
      details: defined({
        provider: provider.registryId,
        wireCode: error.code,
        retryable: error.retryable,
      }),
    },
  );
}

const memberOf = (value: unknown, key: string): unknown =>
  Predicate.hasProperty(value, key) ? value[key] : undefined;

/** A system's code, such as ENOENT, means nothing to a host. */
const isWireCode = (code: unknown): code is string =>
  typeof code === "string" && /^[a-z]/.test(code);

/** Takes anything that a provider's code may throw. */
export function wireErrorOf(service: Service, thrown: unknown): WireError {
  const { wireCode, retryable } = fieldsOf(memberOf(thrown, "details"));
  const code = [wireCode, memberOf(thrown, "code")].find(isWireCode) ?? FAILED[service];
  const message = memberOf(thrown, "message");
  return {
    code: code === "embedder_unavailable" ? "embedding_provider_unavailable" : code,
    message: typeof message === "string" ? message : String(thrown),
    retryable: (retryable ?? memberOf(thrown, "retryable")) === true || code === "store_busy",
  };
}
