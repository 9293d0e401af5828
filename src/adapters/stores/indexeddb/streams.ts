/** A stream's own record: its head, and where its events and tags are. */
import * as Schema from "effect/Schema";
import type { Head } from "../../../domain/head.ts";
import { isStaging, type StreamPage } from "../../../domain/ports/store.ts";
import { Damage } from "./faults.ts";
import { freshId, type Key, type Records } from "./records.ts";

export interface Stream {
  readonly name: string;
  readonly head: Head;
  /** Oldest first. A graft adds the staging stream's part, so no event ever moves. */
  readonly parts: readonly Part[];
  /** Oldest first. */
  readonly runs: readonly Run[];
  readonly settledBy?: string | undefined;
}

/** Events numbered from 1, which stand in their stream after `offset` others. */
export interface Part {
  readonly id: string;
  readonly offset: number;
}

/** Names one immutable piece of the tag index, whose positions also count from `offset`. */
export interface Run extends Part {
  readonly part: string;
  readonly size: number;
}

const STREAMS_AT_ONCE = 256;

const placed = { id: Schema.String, offset: Schema.Int };

/** Every write builds on this record, so one that is damaged must not be believed. */
export const isStream: (value: unknown) => value is Stream = Schema.is(
  Schema.Struct({
    name: Schema.String,
    head: Schema.Struct({
      seq: Schema.Int,
      hash: Schema.String,
      erasure: Schema.Int,
      topRank: Schema.Finite,
      named: Schema.Boolean,
      versions: Schema.Record(Schema.String, Schema.Int),
      messages: Schema.Int,
      memories: Schema.Int,
    }),
    parts: Schema.NonEmptyArray(Schema.Struct(placed)),
    runs: Schema.Array(Schema.Struct({ ...placed, part: Schema.String, size: Schema.Int })),
  }),
);

export const streamKey = (name: string): Key => ["stream", name];

export const erasuresKey = (name: string): Key => ["erased", name];

/** A staging stream's parts are kept from the start among those of the stream that it is for. */
export const partsKey = (name: string): Key => [
  "log",
  isStaging(name) ? name.slice(1, name.indexOf("/")) : name,
];

export const newStream = (name: string, head: Head): Stream => ({
  name,
  head,
  parts: [{ id: freshId(), offset: 0 }],
  runs: [],
});

export async function findStream(records: Records, name: string): Promise<Stream | undefined> {
  const found = await records.get<unknown>(streamKey(name));
  if (found === undefined || isStream(found)) return found;
  throw new Damage("malformed stream head");
}

export const saveStream = (records: Records, stream: Stream): void =>
  records.put(streamKey(stream.name), stream);

/** Staging streams sort last. */
const listedAfter = (name: string): IDBKeyRange =>
  IDBKeyRange.bound(streamKey(name), streamKey("~"), true, true);

export async function endsOfStreams(records: Records): Promise<Map<string, number>> {
  const streams = await records.values<unknown>(listedAfter(""));
  return new Map(streams.filter(isStream).map(({ name, head }) => [name, head.seq]));
}

export async function listStreams(
  records: Records,
  { after = "", limit }: StreamPage,
): Promise<string[]> {
  if (limit <= 0 || after >= "~") return [];
  const keys = await records.keys(listedAfter(after), Math.min(limit, 2 ** 31));
  return keys.map(([, name]) => String(name));
}

/** Visits every stream, of which one browser holds few. */
export async function listDue(
  records: Records,
  workers: string,
  { after, limit }: StreamPage,
): Promise<string[]> {
  const due: string[] = [];
  for (let last = after; due.length < limit;) {
    const names = await listStreams(records, { after: last, limit: STREAMS_AT_ONCE });
    const streams = await records.getMany<Stream>(names.map(streamKey));
    due.push(...names.filter((_, index) => streams[index]?.settledBy !== workers));
    if (names.length < STREAMS_AT_ONCE) break;
    last = names.at(-1);
  }
  return due.slice(0, limit);
}
