/**
 * Where an engine keeps things. A store knows no rules: it holds opaque events in streams, finds
 * them by tag, and holds projections beside them. Each method is atomic, and rejects only with an
 * `AnnalsError`.
 */
import type { StoredEvent } from "../codec.ts";
import type { Head } from "../head.ts";
import type { TableChanges } from "./tables.ts";

export interface Store {
  readonly log: EventLog;
  readonly blobs: BlobStore;
  /** Whether `BlobStore.commit` takes `rows`. */
  readonly hasTables: boolean;
  /** Brings an older format up to date. Called once, before anything else. */
  migrate(): Promise<void>;
  close(): Promise<void>;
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

  /** Stream ids, in order. */
  streams(page: StreamPage): Promise<string[]>;

  /** The streams that these `workers` have not settled since their last append, in order. */
  due(workers: string, page: StreamPage): Promise<string[]>;

  /** Notes that `workers` have nothing left to do, unless the stream has moved past `seq`. */
  settle(stream: string, seq: number, workers: string): Promise<void>;

  /** Reports appends by other processes, and perhaps its own, until the returned function is called. */
  watch?(listener: (stream: string, after: number, through: number) => void): () => void;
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
  /** Stop once the bodies add up to about this many bytes. */
  readonly maxLength?: number | undefined;
  readonly newestFirst?: boolean | undefined;
}

export interface LookUp {
  readonly seqs?: readonly number[];
  readonly tags?: readonly string[];
}

export interface StreamPage {
  readonly after?: string | undefined;
  readonly limit: number;
}

/** Holds each projection of each stream: one checkpoint, and named blobs. */
export interface BlobStore {
  checkpoint(stream: string, projection: string): Promise<string | undefined>;
  projections(stream: string): Promise<string[]>;
  get(stream: string, projection: string, name: string): Promise<Uint8Array | undefined>;

  /** Writes nothing and resolves to false if the checkpoint has moved, or an erasure has landed. */
  commit(commit: ProjectionCommit): Promise<boolean>;

  /** Removes a projection with its blobs, and with `rows` its table rows. The stream becomes due. */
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
}
