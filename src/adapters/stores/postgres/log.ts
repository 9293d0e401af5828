import type { StoredEvent } from "../../../domain/codec.ts";
import type { Head } from "../../../domain/head.ts";
import type { EventLog, ReadRange } from "../../../domain/ports/store.ts";
import { append } from "./appending.ts";
import { type Database, integer } from "./database.ts";
import { due, settle, unsettled } from "./due.ts";
import type { News } from "./news.ts";
import { discard, graft, stagedFor } from "./staging.ts";

const EVENT = "seq, hash, envelope, body";

export function postgresLog(database: Database, news: News, purge: () => Promise<void>): EventLog {
  const { schema } = database;
  return {
    async head(stream) {
      const [head] = await database.column<string>(
        `SELECT head AS value FROM ${schema}.streams WHERE stream = $1`,
        stream,
      );
      return head === undefined ? undefined : (JSON.parse(head) as Head);
    },

    async append(appends) {
      if (!(await append(database, appends))) return false;
      for (const { stream, after, head } of appends) news.tell(stream, after, head.seq);
      return true;
    },

    read: (stream, range) => read(database, stream, range),

    lookUp: (stream, { seqs = [], tags = [] }) =>
      database.all<StoredEvent>(
        `SELECT ${EVENT} FROM ${schema}.events WHERE stream = $1 AND seq = ANY (
           $2::int[] || ARRAY(SELECT seq FROM ${schema}.tags WHERE stream = $1 AND tag = ANY ($3)))`,
        stream,
        seqs.map(integer),
        tags,
      ),

    erasedAfter: (stream, seq) =>
      database.column<number>(
        `SELECT seq AS value FROM ${schema}.erasures WHERE stream = $1 AND by_seq > $2`,
        stream,
        seq,
      ),

    purge,

    async graft(change) {
      if (!(await graft(database, change))) return false;
      news.tell(change.stream, change.replaces ? 0 : (change.after ?? 0), change.head.seq);
      return true;
    },

    staged: () => stagedFor(database),
    discard: (stream) => discard(database, stream),

    streams: ({ after = "", limit }) =>
      database.column<string>(
        `SELECT stream AS value FROM ${schema}.streams WHERE stream > $1 AND stream < '~'
         ORDER BY stream LIMIT $2`,
        after,
        integer(limit),
      ),

    due: (workers, page) => due(database, workers, page),
    unsettled: (page) => unsettled(database, page),
    settle: (stream, seq, workers) => settle(database, stream, seq, workers),
    watch: (listener) => news.watch(listener),
  };
}

function read(database: Database, stream: string, range: ReadRange): Promise<StoredEvent[]> {
  const { schema } = database;
  const { after = 0, through = Infinity, tag, limit, maxLength = Infinity, newestFirst } = range;
  const order = `ORDER BY seq ${newestFirst ? "DESC" : "ASC"}`;
  const stretch = `seq > $2 AND seq <= $3 ${order} LIMIT $4`;
  const chosen =
    tag === undefined
      ? stretch
      : `seq = ANY (ARRAY(SELECT seq FROM ${schema}.tags WHERE stream = $1 AND tag = $6 AND ${stretch}))`;
  // Postgres knows a value's size without fetching it, so large bodies are never read in vain.
  return database.all<StoredEvent>(
    `SELECT ${EVENT} FROM (
       SELECT *, sum(octet_length(body))
         OVER (${order} ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS length
       FROM (SELECT ${EVENT} FROM ${schema}.events WHERE stream = $1 AND ${chosen}) page
     ) measured WHERE coalesce(length, 0) < $5 ${order}`,
    stream,
    ...[after, through, limit, maxLength].map(integer),
    ...(tag === undefined ? [] : [tag]),
  );
}
