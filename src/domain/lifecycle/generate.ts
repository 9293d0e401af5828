import type { Json } from "../ports/memory-runtime.ts";

/**
 * Writes the content of one output of a `consolidate` or `transform` operation. What it resolves
 * to is checked against `schema` before anything is stored.
 *
 * @example
 * const generate: Generate = async ({ sources }) => ({ summary: `${sources.length} turns` });
 */
export type Generate = (request: GenerateRequest) => Promise<unknown>;

export interface GenerateRequest {
  /** The operation's name in its package. */
  readonly operation: string;
  /** What the package's author says the operation is for. */
  readonly description: string;
  /** All of them for `consolidate`, and one at a time for `transform`. */
  readonly sources: readonly SourceRecord[];
  /** The type of record to write. */
  readonly recordType: string;
  /** The JSON Schema of its content. */
  readonly schema: Json;
  /** The document that the output replaces. What the output leaves out of it is lost. */
  readonly current?: { readonly recordType: string; readonly content: Json } | undefined;
  /** Why the last answer was refused, when this call is to repair it. */
  readonly validationError?: string | undefined;
  readonly signal: AbortSignal;
}

export interface SourceRecord {
  readonly id: string;
  readonly space: string;
  readonly recordType: string;
  readonly content: Json;
  readonly createdAt: string;
  readonly updatedAt: string;
}
