/**
 * A checkpoint says which stretches of a log a projection holds. They need not be one run from the
 * start, which is what lets a projection work newest first and resume anywhere.
 */
import crc32 from "crc-32";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { emptyHead, type Head } from "../domain/head.ts";
import type { ProjectionCommit, Store } from "../domain/ports/store.ts";

/** The events after `after`, up to and including `through`. */
export interface Stretch {
  readonly after: number;
  readonly through: number;
}

const Part = Schema.Struct({
  after: Schema.Int,
  through: Schema.Int,
  /** The blob that holds it, for a projection that keeps blobs. */
  blob: Schema.optional(Schema.String),
  bytes: Schema.Int,
  messages: Schema.Int,
  memories: Schema.Int,
});
export type Part = typeof Part.Type;

const Saved = Schema.Struct({
  version: Schema.Int,
  /** A point of the log that it was built from: another log has another hash there. */
  seq: Schema.Int,
  hash: Schema.String,
  /** It holds nothing that was erased up to here. */
  erasure: Schema.Int,
  parts: Schema.Array(Part),
});
const decodeSaved = Schema.decodeUnknownOption(Schema.fromJsonString(Saved));

/** One wrong digit could hide a stretch of the log, or an erasure, for good. */
const withChecksum = (json: string): string => `${crc32.str(json) >>> 0} ${json}`;

function parse(text: string): typeof Saved.Type | undefined {
  const json = text.slice(text.indexOf(" ") + 1);
  return withChecksum(json) === text ? Option.getOrUndefined(decodeSaved(json)) : undefined;
}

export interface ProjectionId {
  readonly store: Store;
  readonly stream: string;
  readonly name: string;
  readonly version: number;
}

/** Background work on one stream, done in steps that are each durable. */
export interface Projection {
  readonly name: string;
  /** Resolves to the head that it has caught up with, or to nothing while there is more to do. */
  step(signal: AbortSignal): Promise<Head | undefined>;
}

export type Contents = Omit<
  ProjectionCommit,
  "stream" | "projection" | "expected" | "erasure" | "checkpoint"
>;

export class Checkpoint {
  readonly head: Head;
  /** As stored. It changes whenever the projection does. */
  readonly text: string | undefined;
  /** What is stored belongs to another version or another log, or cannot be read. */
  readonly isForeign: boolean;
  readonly parts: readonly Part[];
  readonly erasure: number;
  readonly #id: ProjectionId;

  private constructor(id: ProjectionId, head: Head, text?: string, saved?: typeof Saved.Type) {
    this.#id = id;
    this.head = head;
    this.text = text;
    this.isForeign = text !== undefined && !saved;
    this.parts = saved?.parts ?? [];
    this.erasure = saved?.erasure ?? head.erasure;
  }

  /** `previous` saves parsing a checkpoint that has not changed. */
  static async read(id: ProjectionId, previous?: Checkpoint): Promise<Checkpoint> {
    const { store, stream, name, version } = id;
    // In this order, the head is never older than the checkpoint.
    const text = await store.blobs.checkpoint(stream, name);
    const head = (await store.log.head(stream)) ?? emptyHead(stream);
    if (previous && previous.text === text && previous.head.hash === head.hash) return previous;

    const saved = text === undefined ? undefined : parse(text);
    if (saved?.version !== version) return new Checkpoint(id, head, text);
    const [then] =
      saved.seq === head.seq ? [head] : await store.log.lookUp(stream, { seqs: [saved.seq] });
    return new Checkpoint(id, head, text, then?.hash === saved.hash ? saved : undefined);
  }

  get needsScrub(): boolean {
    return this.erasure < this.head.erasure;
  }

  /** The bodies that were erased since it was last scrubbed. */
  erasedSince(): Promise<number[]> {
    return this.#id.store.log.erasedAfter(this.#id.stream, this.erasure);
  }

  /** Resolves to false if another writer, or an erasure, came first. */
  advance(
    parts: readonly Part[],
    changes: Contents & {
      isScrubbed?: boolean;
    } = {},
  ): Promise<boolean> {
    const { store, stream, name, version } = this.#id;
    const { seq, hash, erasure } = this.head;
    const { isScrubbed = true, ...contents } = changes;
    const json = JSON.stringify({
      version,
      seq,
      hash,
      erasure: isScrubbed ? erasure : this.erasure,
      parts: parts.toSorted((a, b) => a.after - b.after),
    } satisfies typeof Saved.Type);
    const expected = this.text;
    return store.blobs.commit({
      stream,
      projection: name,
      expected,
      erasure,
      checkpoint: withChecksum(json),
      ...contents,
    });
  }
}

/** What `covered` leaves out of `whole`, oldest first. */
export function gapsIn(covered: readonly Stretch[], whole: Stretch): Stretch[] {
  const gaps: Stretch[] = [];
  let after = whole.after;
  for (const next of covered.toSorted((a, b) => a.after - b.after)) {
    const through = Math.min(next.after, whole.through);
    if (through > after) gaps.push({ after, through });
    after = Math.max(after, next.through);
  }
  if (whole.through > after) gaps.push({ after, through: whole.through });
  return gaps;
}

/** The same events in as few stretches as can hold them. */
export function joined(stretches: readonly Stretch[]): Stretch[] {
  const all = { after: 0, through: Math.max(0, ...stretches.map(({ through }) => through)) };
  return gapsIn(gapsIn(stretches, all), all);
}

export const newestGap = ({ parts, head }: Checkpoint): Stretch | undefined =>
  gapsIn(parts, { after: 0, through: head.seq }).at(-1);

export const holds = ({ after, through }: Stretch, seq: number): boolean =>
  seq > after && seq <= through;
