/** The database behind the recent window. It knows tables and no rules, and may be lost at any time. */
import { AnnalsError } from "../errors.ts";
import type { Nearness, Receipt, SqlRow, SqlValue } from "./recent.ts";

export interface RecentDatabase {
  /** Opens files that no other instance can write, until `signal` aborts. `isFresh` starts empty. */
  open(options: { isFresh: boolean; signal: AbortSignal }): Promise<RecentTables>;
}

/**
 * Only receipts and positions are ever saved. All that can be erased stays in memory, and is
 * missing after each `open`. Calls must not overlap.
 */
export interface RecentTables {
  /** Of each stream that it holds. Checks the saved rows against them. */
  positions(): Promise<Position[]>;
  /** Removes all of the stream's rows outside the position, and an empty position itself. */
  move(position: Position): Promise<void>;
  addReceipts(stream: string, receipts: readonly Receipt[]): Promise<void>;
  /** Flags their receipts, and removes their vectors and all of the stream's text. */
  erase(stream: string, seqs: readonly number[]): Promise<void>;
  /** Skips those of events that are erased or not held. */
  addVectors(stream: string, vectors: VectorRows): Promise<void>;
  describe(stream: string, description: Description): Promise<void>;
  /** Makes all changes so far durable at once, and frees the room of what was removed. */
  save(): Promise<void>;

  receipts(stream: string, through: number, limit: number): Promise<Receipt[]>;
  nearest(stream: string, query: { codes: Int16Array; scale: number }): Promise<Nearness["rows"]>;
  /** One statement that cannot write. */
  select(query: string, parameters: readonly SqlValue[]): Promise<SqlRow[]>;
}

/** What gets the database going again after a fault. A fault without one is not its own to mend. */
export type Remedy = "reopen" | "rebuild";

export const remedyFor = (fault: unknown): Remedy | undefined =>
  fault instanceof AnnalsError ? (fault.details["remedy"] as Remedy | undefined) : undefined;

/** It holds a receipt for each event after `after`, up to and including `through`. */
export interface Position {
  readonly stream: string;
  readonly after: number;
  readonly through: number;
  /** The chain's hash at `through`. */
  readonly hash: string;
  /** It holds nothing that was erased up to here. */
  readonly erasure: number;
}

/** One row for each passage, in order: a unit vector as 8-bit codes times a scale. */
interface VectorRows {
  readonly seqs: Uint32Array;
  readonly scales: Float32Array;
  readonly codes: Int8Array;
}

export interface Description {
  readonly keys: Readonly<Record<string, string>> | undefined;
  readonly profile: readonly { text: string; memories: readonly string[] }[];
  /** The keys of the conversations whose summaries go, before `summaries` are written. */
  readonly outdated: readonly string[];
  readonly summaries: readonly SummaryRow[];
}

export interface SummaryRow {
  readonly seq: number;
  readonly conversationKey: string;
  readonly conversation: string;
  readonly text: string;
}
