import type { StoredEvent } from "../../domain/codec.ts";
import type { Head } from "../../domain/head.ts";
import type {
  Alarm,
  Append,
  BlobStore,
  EventLog,
  Store,
  StreamPage,
} from "../../domain/ports/store.ts";
import { isStaging, stagingStream } from "../../domain/ports/store.ts";
import { addTo, countBelow, unique } from "../../domain/values.ts";

type Watcher = Parameters<NonNullable<EventLog["watch"]>>[0];

interface Stream {
  head: Head;
  /** Event `seq` is at index `seq - 1`. */
  readonly events: StoredEvent[];
  readonly byTag: Map<string, number[]>;
  readonly erasures: { by: number; seqs: readonly number[] }[];
  readonly projections: Map<string, { checkpoint: string; blobs: Map<string, Uint8Array> }>;
  settledBy: string | undefined;
  alarm?: Alarm | null;
}

/**
 * A store that lives in this process. Closing leaves it as it is, so several engines can share one,
 * together or in turn.
 *
 * @example
 * const store = memoryStore();
 * const [first, second] = [await openAnnals({ store }), await openAnnals({ store })];
 */
export function memoryStore(): Store {
  const streams = new Map<string, Stream>();
  return {
    log: logOver(streams),
    blobs: blobsOver(streams),
    hasTables: false,
    migrate: async () => undefined,
    close: async () => undefined,
  };
}

function logOver(streams: Map<string, Stream>): EventLog {
  const watchers = new Set<{ listener: Watcher }>();
  const page = (ids: Iterable<string>, { after = "", limit }: StreamPage) =>
    [...ids]
      .filter((id) => id > after && !isStaging(id))
      .toSorted()
      .slice(0, limit);
  const write = ({ stream: id, head, events, erase }: Append) => {
    const stream = streams.get(id) ?? emptyStream(head);
    streams.set(id, Object.assign(stream, { head, settledBy: undefined }));
    for (const { tags, ...event } of events) {
      stream.events.push(event);
      for (const tag of tags) addTo(stream.byTag, tag, event.seq);
    }
    for (const seq of erase) stream.events[seq - 1] = { ...stream.events[seq - 1]!, body: null };
    if (erase.length > 0) stream.erasures.push({ by: head.seq, seqs: erase });
  };
  const tell = ({ stream, after, head }: Append) => {
    if (!isStaging(stream)) for (const { listener } of watchers) listener(stream, after, head.seq);
  };

  return {
    head: async (id) => streams.get(id)?.head,

    async append(appends) {
      if (appends.some(({ stream, after }) => (streams.get(stream)?.head.seq ?? 0) !== after)) {
        return false;
      }
      for (const append of appends) write(append);
      for (const append of appends) tell(append);
      return true;
    },

    async graft({ stream, staging, after, replaces, head, erase }) {
      const { events = [], byTag = [] } = streams.get(staging) ?? {};
      const offset = head.seq - events.length;
      if (after !== undefined && (streams.get(stream)?.head.seq ?? 0) !== after) return false;
      if (offset !== (replaces ? 0 : after)) return false;
      const moved = events.map((event) => ({
        ...event,
        seq: event.seq + offset,
        tags: [] as string[],
      }));
      for (const [tag, seqs] of byTag) for (const seq of seqs) moved[seq - 1]!.tags.push(tag);
      streams.delete(staging);
      if (replaces) streams.delete(stream);
      const append = { stream, after: offset, head, events: moved, erase };
      write(append);
      tell(append);
      return true;
    },

    staged: async () => [...streams.keys()].filter(isStaging),

    async discard(stream) {
      const isMeant = (id: string) =>
        stream === undefined ? isStaging(id) : id.startsWith(stagingStream(stream, ""));
      for (const id of streams.keys()) if (isMeant(id)) streams.delete(id);
    },

    async read(
      id,
      { after = 0, through = Infinity, tag, limit, maxLength = Infinity, newestFirst },
    ) {
      const { events = [], byTag } = streams.get(id) ?? {};
      const tagged = tag === undefined ? undefined : (byTag?.get(tag) ?? []);
      const countUpTo = (seq: number) =>
        tagged ? countBelow(tagged, seq + 1) : Math.min(seq, events.length);
      const [start, end] = [countUpTo(after), countUpTo(through)];
      const found: StoredEvent[] = [];
      for (let n = 0, length = 0; n < Math.min(limit, end - start) && length < maxLength; n++) {
        const index = newestFirst ? end - 1 - n : start + n;
        const event = events[tagged ? tagged[index]! - 1 : index]!;
        length += event.body?.length ?? 0;
        found.push(event);
      }
      return found;
    },

    async lookUp(id, { seqs = [], tags = [] }) {
      const stream = streams.get(id);
      const wanted = unique([...seqs, ...tags.flatMap((tag) => stream?.byTag.get(tag) ?? [])]);
      return wanted.flatMap((seq) => stream?.events[seq - 1] ?? []);
    },

    erasedAfter: async (id, seq) =>
      streams.get(id)?.erasures.flatMap(({ by, seqs }) => (by > seq ? seqs : [])) ?? [],

    purge: async () => undefined,

    streams: async (range) => page(streams.keys(), range),

    due: async (workers, range) =>
      page(
        [...streams.keys()].filter((id) => streams.get(id)?.settledBy !== workers),
        range,
      ),

    async settle(id, seq, workers) {
      const stream = streams.get(id);
      if (stream?.head.seq === seq) stream.settledBy = workers;
    },

    watch(listener) {
      const watcher = { listener };
      watchers.add(watcher);
      return () => void watchers.delete(watcher);
    },
  };
}

function blobsOver(streams: Map<string, Stream>): BlobStore {
  const find = (id: string, name: string) => streams.get(id)?.projections.get(name);
  return {
    checkpoint: async (id, name) => find(id, name)?.checkpoint,
    projections: async (id) => [...(streams.get(id)?.projections.keys() ?? [])],
    get: async (id, name, blob) => find(id, name)?.blobs.get(blob),

    async commit({
      stream: id,
      projection,
      expected,
      erasure,
      checkpoint,
      put = [],
      remove = [],
      alarm,
    }) {
      const [stream, held] = [streams.get(id), find(id, projection)];
      if (stream?.head.erasure !== erasure || held?.checkpoint !== expected) return false;
      const blobs = held?.blobs ?? new Map<string, Uint8Array>();
      for (const name of remove) blobs.delete(name);
      for (const [name, bytes] of put) blobs.set(name, bytes);
      stream.projections.set(projection, { checkpoint, blobs });
      if (alarm !== undefined) stream.alarm = alarm;
      return true;
    },

    alarms: async (topic, time, limit) =>
      [...streams]
        .flatMap(([id, { alarm }]) =>
          alarm?.topic === topic && alarm.at <= time ? [{ id, ...alarm }] : [],
        )
        .toSorted((a, b) => a.at - b.at)
        .slice(0, limit)
        .map(({ id }) => id),

    alarm: async (id) => streams.get(id)?.alarm ?? undefined,

    async drop(id, name) {
      const stream = streams.get(id);
      stream?.projections.delete(name);
      if (stream) stream.settledBy = undefined;
    },
  };
}

const emptyStream = (head: Head): Stream => ({
  head,
  events: [],
  byTag: new Map(),
  erasures: [],
  projections: new Map(),
  settledBy: undefined,
});
