import type { StoredEvent } from "../../../domain/codec.ts";
import type { EventLog, ReadRange } from "../../../domain/ports/store.ts";
import { append } from "./appending.ts";
import type { Database } from "./database.ts";
import type { News } from "./news.ts";
import { lookUp, readRange } from "./reading.ts";
import { beyond, type Records } from "./records.ts";
import type { Reserve } from "./reserve.ts";
import { discard, graft, stagedFor } from "./staging.ts";
import { erasuresKey, findStream, listDue, listStreams, saveStream } from "./streams.ts";
import type { Stream } from "./streams.ts";
import { TagIndex } from "./tag-index.ts";

export function indexedDbLog(database: Database, news: News, reserve: Reserve): EventLog {
  const index = new TagIndex();
  const eventsOf = (
    name: string,
    find: (records: Records, stream: Stream) => Promise<StoredEvent[]>,
  ) =>
    database.read(async (records) => {
      const stream = await findStream(records, name);
      return stream ? find(records, stream) : [];
    });

  return {
    head: (stream) => database.read(async (records) => (await findStream(records, stream))?.head),

    async append(appends) {
      const erases = appends.some(({ erase }) => erase.length > 0);
      const isDone = await reserve.append(erases, (records) => append(records, index, appends));
      if (isDone) for (const { stream } of appends) news.tell(stream);
      return isDone;
    },

    read: (name, range) =>
      eventsOf(name, (records, stream) => readRange(records, index, stream, shortened(range))),

    lookUp: (name, wanted) =>
      eventsOf(name, (records, stream) => lookUp(records, index, stream, wanted)),

    erasedAfter: (stream, seq) =>
      database.read(async (records) =>
        (await records.values<number[]>(beyond(erasuresKey(stream), seq))).flat(),
      ),

    // A page cannot reach the browser's own journal.
    purge: async () => database.assertOpen(),

    async graft(change) {
      const isDone = await reserve.append(change.erase.length > 0, (records) =>
        graft(records, change),
      );
      if (isDone) news.tell(change.stream);
      return isDone;
    },

    staged: () => database.read((records) => stagedFor(records)),

    async discard(stream) {
      const staged = await database.read((records) => stagedFor(records, stream));
      if (staged.length > 0) await database.write("strict", (records) => discard(records, stream));
    },

    streams: (page) => database.read((records) => listStreams(records, page)),

    due: (workers, page) => database.read((records) => listDue(records, workers, page)),

    settle: (name, seq, workers) =>
      database.write("relaxed", async (records) => {
        const stream = await findStream(records, name);
        if (stream?.head.seq !== seq || stream.settledBy === workers) return;
        saveStream(records, { ...stream, settledBy: workers });
      }),

    watch: (listener) => news.watch(listener),
  };
}

/** A caller that goes through the log in pages works on each one in a single task of the main thread. */
const shortened = (range: ReadRange): ReadRange =>
  range.maxLength === undefined
    ? range
    : {
        ...range,
        limit: Math.min(range.limit, 128),
        maxLength: Math.min(range.maxLength, 96 * 2 ** 10),
      };
