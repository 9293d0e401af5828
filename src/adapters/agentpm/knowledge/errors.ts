import { AnnalsError, type ErrorCode, messageOf } from "../../../domain/errors.ts";

/** Each of AgentPM's Knowledge codes, with the nearest of ours. */
const NEAREST = {
  knowledge_unavailable: "package_unavailable",
  missing_package_root: "package_unavailable",
  missing_document: "invalid_input",
  missing_query: "invalid_input",
  undeclared_document: "not_found",
  context_load_failed: "package_invalid",
  missing_embedding_metadata: "unsupported",
  embedding_provider_unavailable: "embedder_unavailable",
  embedding_provider_failed: "provider_failed",
  malformed_embedding_response: "provider_failed",
  embedding_space_mismatch: "invalid_input",
  local_vector_query_failed: "invalid_input",
} as const satisfies Record<string, ErrorCode>;

export type KnowledgeCode = keyof typeof NEAREST;

const isKnowledgeCode = (code: unknown): code is KnowledgeCode =>
  typeof code === "string" && Object.hasOwn(NEAREST, code);

export const knowledgeError = (
  wireCode: KnowledgeCode,
  message: string,
  { code = NEAREST[wireCode], ...cause }: { code?: ErrorCode; cause?: unknown } = {},
): AnnalsError => new AnnalsError(code, message, { ...cause, details: { wireCode } });

/** Keeps the Knowledge code of an error that has one. */
export const coded = (cause: unknown, fallback: KnowledgeCode, lead = ""): AnnalsError =>
  cause instanceof AnnalsError && isKnowledgeCode(cause.details.wireCode)
    ? cause
    : knowledgeError(fallback, `${lead}${messageOf(cause)}`, { cause });
