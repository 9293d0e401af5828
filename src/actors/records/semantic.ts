import type { ReadResult, WireRecord, WriteResult } from "../../domain/ports/memory-runtime.ts";

/** Keeps a vector for each record of the spaces that are read by meaning. */
export interface Semantic {
  /** Never rejects: a record without a vector gets one when it is next read. */
  embed(records: readonly WireRecord[]): Promise<Omit<WriteResult, "record" | "record_id">>;
  /** Takes the records of one space and scope, and gives them best first, ties as they came. */
  rank(records: readonly WireRecord[], query: string): Promise<ReadResult>;
}
