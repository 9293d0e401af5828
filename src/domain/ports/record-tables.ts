/**
 * AgentPM's tables, in a store that has them. Other programs write to them too, so beside each row
 * that the log put there the store keeps a mark of what it was. Cells go by AgentPM's column names.
 */
import type { EmbeddingSpace } from "./knowledge-runtime.ts";
import type { PackageId } from "./memory-runtime.ts";

export interface RecordTables {
  /** Makes again any table that is missing, and has the streams of records projected afresh. */
  restoreMissing(): Promise<void>;
  /** What has to be done before the tables are first used. */
  pending(): Promise<Groundwork | undefined>;
  noteDone(work: Groundwork): Promise<void>;

  /** Every partition that holds a row, once for each `scope_json` in it. */
  partitions(): Promise<(TablePartition & { readonly scope_json: Cell })[]>;
  claim(stream: string): Promise<Claim | undefined>;
  /** As of one moment. `only` keeps to those marks, and to the rows at their addresses and its own. */
  read(stream: string, partition: TablePartition, only?: Wanted): Promise<Held>;
  /** For rows that no stream has, and so no commit can reach. Their vectors go too. */
  remove(partition: TablePartition, addresses: readonly Address[]): Promise<void>;

  vectors(shelf: VectorShelf): Promise<StoredVector[]>;
  /** Writes nothing and resolves to false unless the record is unarchived, and has this `content`. */
  putVector(
    shelf: VectorShelf,
    vector: StoredVector,
    when: { readonly content: string; readonly at: string },
  ): Promise<boolean>;
}

/** Rows were found that no log accounts for, or tables were made again and are empty. */
export type Groundwork = "adoption" | "projection";

/** The rows of one stream. */
export interface TablePartition extends PackageId {
  readonly scope_hash: string;
}

/** How far a stream has been projected, and where to. It outlives checkpoints and the stream's name. */
export interface Claim {
  readonly seq: number;
  readonly partition: TablePartition | undefined;
}

export type RecordTable = "records" | "sequences" | "operations";

export interface Address {
  readonly table: RecordTable;
  /** The space or the operation. */
  readonly name: string;
  /** Empty, unless it is a record. */
  readonly id: string;
}

export type Cell = string | number | Uint8Array | null;
/** The columns that are not in the partition or the address. */
export type Cells = Readonly<Record<string, Cell>>;

export interface Row {
  readonly address: Address;
  readonly cells: Cells;
}

export interface Mark {
  readonly alias: string;
  readonly address: Address;
  readonly fingerprint: string;
}

interface Wanted {
  readonly aliases: readonly string[];
  readonly addresses: readonly Address[];
}

export interface Held {
  /** The `seq` of the stream's claim, or 0. */
  readonly through: number;
  readonly marks: readonly Mark[];
  readonly rows: readonly Row[];
}

export interface Edit {
  readonly alias: string;
  readonly address: Address;
  /** Of the new mark. With none, the mark is removed. */
  readonly fingerprint: string | undefined;
  /** With none, only the mark changes. The whole commit is refused unless the row is as `from`. */
  readonly row?: { readonly from: Cells | undefined; readonly to: Cells | undefined };
}

export interface RecordChanges {
  readonly claim: Claim;
  /** Every row, vector and mark of the partition goes first. */
  readonly clears: boolean;
  /**
   * In order. One that would make a second current document is skipped, with its mark. A record
   * loses its vectors when it is removed or archived, or its content changes.
   */
  readonly edits: readonly Edit[];
  /** Someone asked to forget, so the next `purge` must leave no trace, at any cost. */
  readonly forgets: boolean;
}

export interface VectorShelf extends TablePartition {
  readonly space: string;
  readonly embedding: Pick<EmbeddingSpace, "provider" | "model">;
}

export interface StoredVector {
  readonly id: string;
  readonly contentHash: string;
  readonly values: Float32Array;
}
