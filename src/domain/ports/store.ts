/**
 * Where an engine keeps things. A store knows no rules: it holds opaque events in streams, finds
 * them by tag, and holds projections beside them. Each method is atomic, and rejects only with an
 * `AnnalsError`.
 */
import type { StoredEvent } from "../codec.ts";
import type { Head } from "../head.ts";
import type { Leases } from "./leases.ts";
import type { SqlRow, SqlValue } from "./recent.ts";
import type { RecordChanges, RecordTables } from "./record-tables.ts";
import type { TableChanges, TableRows } from "./tables.ts";
import type { VectorRows, VectorSearch } from "./vector-search.ts";

export interface Store {
  readonly log: EventLog;
  readonly blobs: BlobStore;
  /** Whether `BlobStore.commit` takes `rows`. */
  readonly hasTables: boolean;
  /** @internal In a store that keeps AgentPM's tables. `BlobStore.commit` then takes `records`. */
  readonly recordTables?: RecordTables | undefined;
  /** In a store that several machines share. */
  readonly leases?: Leases | undefined;
  /** `BlobStore.commit` then takes `vectors`. */
  readonly vectors?: VectorSearch | undefined;
  /** Brings an older format up to date. Called once, before anything else. */
  migrate(): Promise<void>;
  /** Copies the whole store aside, as it is, and resolves to where. A repair needs it. */
  keepCopy?(): Promise<string>;
  /** In a store with tables: runs one statement that cannot write. */
  sql?(query: string, parameters: readonly SqlValue[]): Promise<SqlRow[]>;
  /** In a store that lives on sufferance: how much room it has, and whether it may be evicted. */
  room?(): Promise<Room>;
  /** In a store on a server: each way in which the server's settings could lose data, as a sentence. */
  risks?(): Promise<string[]>;
  close(): Promise<void>;
}

export interface Room {
  /** Whether the browser has promised not to evict the store. */
  persistent: boolean;
  usedBytes?: number;
  quotaBytes?: number;
}

export interface EventLog {
  head(stream: string): Promise<Head | undefined>;

  /**
   * Durable once it resolves. Writes all of `appends`, or nothing and resolves to false if any
   * stream does not end at its `after`. Each stream becomes due.
   */
  append(appends: readonly Append[]): Promise<boolean>;

  /** In order of `seq`. */
  read(stream: string, range: ReadRange): Promise<StoredEvent[]>;

  /** The events that have one of the `seqs` or `tags`, once each, in no particular order. */
  lookUp(stream: string, wanted: LookUp): Promise<StoredEvent[]>;

  /** The `seq` of each body erased by an append that ended after `seq`. */
  erasedAfter(stream: string, seq: number): Promise<number[]>;

  /** Removes erased text from wherever the store may still hold a copy, such as a journal. */
  purge(): Promise<void>;

  /**
   * Moves a staging stream's events onto the end of a stream, which becomes due. Does nothing and
   * resolves to false unless the stream ends at `after`, and the two together at `head`.
   */
  graft(graft: Graft): Promise<boolean>;

  /** The ids of all staging streams. */
  staged(): Promise<string[]>;

  /** Removes the staging streams of one stream, or of all, as thoroughly as an erasure would. */
  discard(stream?: string): Promise<void>;

  /** Stream ids, in order. */
  streams(page: StreamPage): Promise<string[]>;

  /** The streams that these `workers` have not settled since their last append, in order. */
  due(workers: string, page: StreamPage): Promise<string[]>;

  /** In a store that unlike engines share: the streams that are due for all workers, in order. */
  unsettled?(page: StreamPage): Promise<string[]>;

  /** Notes that `workers` have nothing left to do, unless the stream has moved past `seq`. */
  settle(stream: string, seq: number, workers: string): Promise<void>;

  /** Reports appends by other processes, and perhaps its own, until the returned function is called. */
  watch?(listener: (stream: string, after: number, through: number) => void): () => void;
}

export type LogReader = Pick<EventLog, "head" | "read" | "lookUp">;

/** A staging stream is written and read like any other, and is never listed, due or watched. */
export const stagingStream = (stream: string, token: string): string => `~${stream}/${token}`;

/** The stream that a staging stream is for. */
export const stagedStream = (staging: string): string => staging.slice(1, staging.indexOf("/"));

export const isStaging = (stream: string): boolean => stream.startsWith("~");

export interface Graft {
  readonly stream: string;
  /** Its events are numbered from 1, and are renumbered as they move. */
  readonly staging: string;
  /** Not checked if undefined, which only a replacement may be. */
  readonly after: number | undefined;
  /** The stream's own events and projections are removed first. */
  readonly replaces: boolean;
  readonly head: Head;
  /** The `seq` of each of the stream's own bodies to erase. */
  readonly erase: readonly number[];
}

export interface Append {
  readonly stream: string;
  readonly after: number;
  readonly head: Head;
  readonly events: readonly TaggedEvent[];
  /** The `seq` of each body to erase, which may be among `events`. */
  readonly erase: readonly number[];
}

export interface TaggedEvent extends StoredEvent {
  readonly tags: readonly string[];
}

export interface ReadRange {
  readonly after?: number | undefined;
  readonly through?: number | undefined;
  readonly tag?: string | undefined;
  readonly limit: number;
  /** Stop once the bodies add up to about this many bytes. A store may then stop sooner, after one event. */
  readonly maxLength?: number | undefined;
  readonly newestFirst?: boolean | undefined;
}

export interface LookUp {
  readonly seqs?: readonly number[] | undefined;
  readonly tags?: readonly string[] | undefined;
}

export interface StreamPage {
  readonly after?: string | undefined;
  readonly limit: number;
}

/** Holds each projection of each stream: one checkpoint, and named blobs. */
export interface BlobStore {
  /** For a store that is used on a page's main thread: segments are not merged beyond this size. */
  readonly batchBytes?: number;

  checkpoint(stream: string, projection: string): Promise<string | undefined>;
  projections(stream: string): Promise<string[]>;
  get(stream: string, projection: string, name: string): Promise<Uint8Array | undefined>;

  /** Writes nothing and resolves to false if the checkpoint has moved, or an erasure has landed. */
  commit(commit: ProjectionCommit): Promise<boolean>;

  /** In a store with tables: the rows of the events in a stretch, each kind in order of `seq`. */
  rows?(stream: string, after: number, through: number): Promise<TableRows>;

  /** The streams whose alarm has this topic and is due by `time`, soonest first. */
  alarms?(topic: string, time: number, limit: number): Promise<string[]>;

  /** In a store with `alarms`: the stream's own. */
  alarm?(stream: string): Promise<Alarm | undefined>;

  /** Removes a projection with its blobs and vectors, and with `rows` its table rows. The stream becomes due. */
  drop(stream: string, projection: string, options?: { rows?: boolean }): Promise<void>;
}

export interface ProjectionCommit {
  readonly stream: string;
  readonly projection: string;
  readonly expected: string | undefined;
  /** `Head.erasure` when the input was read. */
  readonly erasure: number;
  readonly checkpoint: string;
  readonly put?: ReadonlyMap<string, Uint8Array>;
  readonly remove?: readonly string[];
  readonly rows?: TableChanges | undefined;
  readonly vectors?: VectorRows | undefined;
  /** @internal Only for Annals's own SQLite store. */
  readonly records?: RecordChanges | undefined;
  /** Sets or clears the time at which the stream next has work, in a store with `alarms`. */
  readonly alarm?: Alarm | null | undefined;
}

export interface Alarm {
  readonly topic: string;
  readonly at: number;
}
