/** The queries for events. Their text is built once, because a prepared statement is found by it. */
import type { StoredEvent } from "../../../domain/codec.ts";
import type { LookUp, ReadRange } from "../../../domain/ports/store.ts";
import type { Database } from "./database.ts";
import { STREAM } from "./streams.ts";

const EVENT = "e.seq, e.hash, e.envelope, b.body";
const BODY = "LEFT JOIN annals_bodies b ON b.id = e.body_id";
const OF_STREAM = `annals_events e ${BODY} WHERE e.stream = ${STREAM}`;
const OF_TAG = `annals_tags t CROSS JOIN annals_events e ON e.stream = t.stream AND e.seq = t.seq ${BODY}
  WHERE t.stream = ${STREAM} AND t.tag = ?`;

const AT_SEQ = `SELECT ${EVENT} FROM ${OF_STREAM} AND e.seq = ?`;
const AT_SEQS = `SELECT ${EVENT} FROM ${OF_STREAM} AND e.seq IN (SELECT value FROM json_each(?))`;
const SEQS_OF_TAGS = `SELECT t.seq FROM json_each(?) wanted
  CROSS JOIN annals_tags t ON t.stream = ${STREAM} AND t.tag = wanted.value`;
const AT_SEQS_OR_TAGS = `SELECT ${EVENT} FROM ${OF_STREAM}
  AND e.seq IN (SELECT value FROM json_each(?) UNION ALL ${SEQS_OF_TAGS})`;

export function lookUp(
  database: Database,
  stream: string,
  { seqs = [], tags = [] }: LookUp,
): StoredEvent[] {
  if (tags.length > 0)
    return database.all(
      AT_SEQS_OR_TAGS,
      stream,
      JSON.stringify(seqs),
      JSON.stringify(tags),
      stream,
    );
  return seqs.length === 1
    ? database.all(AT_SEQ, stream, seqs[0]!)
    : database.all(AT_SEQS, stream, JSON.stringify(seqs));
}

function rangeQueries(source: string, seq: string, direction: "ASC" | "DESC") {
  // With a bare parameter for its limit, SQLite would compile the statement again at every call.
  const rest = `FROM ${source} AND ${seq} > ? AND ${seq} <= ? ORDER BY ${seq} ${direction} LIMIT +?`;
  return {
    events: `SELECT ${EVENT} ${rest}`,
    sizes: `SELECT octet_length(b.body) AS size ${rest}`,
  };
}

const bothWays = (source: string, seq: string) => ({
  forwards: rangeQueries(source, seq, "ASC"),
  backwards: rangeQueries(source, seq, "DESC"),
});

const [ALL, TAGGED] = [bothWays(OF_STREAM, "e.seq"), bothWays(OF_TAG, "t.seq")];

export function read(database: Database, stream: string, range: ReadRange): StoredEvent[] {
  const {
    after = 0,
    through = Number.MAX_SAFE_INTEGER,
    tag,
    limit,
    maxLength,
    newestFirst,
  } = range;
  const { events, sizes } = (tag === undefined ? ALL : TAGGED)[
    newestFirst ? "backwards" : "forwards"
  ];
  const bounds = tag === undefined ? [stream, after, through] : [stream, tag, after, through];
  if (maxLength === undefined) return database.all(events, ...bounds, limit);

  // SQLite knows a value's size without reading it, so large bodies are never fetched in vain.
  let [count, length] = [0, 0];
  for (const { size } of database.all<{ size: number | null }>(sizes, ...bounds, limit)) {
    if (length >= maxLength) break;
    length += size ?? 0;
    count++;
  }
  return database.all(events, ...bounds, count);
}
