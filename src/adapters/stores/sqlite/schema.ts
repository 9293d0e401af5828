/**
 * The layout of `memory.sqlite3`.
 *
 * SQLite zeroes what it deletes, but when it moves rows between pages it can leave copies in the
 * unused middle of a page. So text lives only where rows never move: in `annals_bodies`, which is
 * only appended to and blanked, and in the overflow pages of `annals_blobs`. The tables that people
 * query are views that join their text in. AgentPM's tables cannot be: see records/traces.ts.
 */
import { AnnalsError } from "../../../domain/errors.ts";
import type { Database } from "./database.ts";
import { hasRecordTables, migrateRecordTables, reprojectRecords } from "./records/schema.ts";

/** Each step takes the log from one format version to the next. */
const MIGRATIONS = [
  `CREATE TABLE annals_meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
   CREATE TABLE annals_streams (
     id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, head TEXT NOT NULL,
     settled_by TEXT NOT NULL DEFAULT ''
   );
   CREATE INDEX annals_streams_due ON annals_streams (settled_by, name);
   CREATE TABLE annals_events (
     stream INTEGER NOT NULL, seq INTEGER NOT NULL, hash TEXT NOT NULL, envelope TEXT NOT NULL,
     body_id INTEGER, PRIMARY KEY (stream, seq)
   ) WITHOUT ROWID;
   CREATE TABLE annals_bodies (id INTEGER PRIMARY KEY, body TEXT);
   CREATE TABLE annals_tags (
     stream INTEGER NOT NULL, tag TEXT NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (stream, tag, seq)
   ) WITHOUT ROWID;
   CREATE TABLE annals_erasures (
     stream INTEGER NOT NULL, by_seq INTEGER NOT NULL, seq INTEGER NOT NULL,
     PRIMARY KEY (stream, by_seq, seq)
   ) WITHOUT ROWID;`,
];

export const FORMAT_VERSION = MIGRATIONS.length;

const rowsTable = (columns: string, key = "stream, seq") =>
  `(stream INTEGER NOT NULL, seq INTEGER NOT NULL, ${columns}PRIMARY KEY (${key})) WITHOUT ROWID`;

export const ROW_TABLES = {
  annals_memory_rows: rowsTable(`event_id TEXT NOT NULL, uses_host_id INTEGER NOT NULL,
    recorded_at TEXT NOT NULL, retired_as TEXT, superseded_by_seq INTEGER, valid_from TEXT,
    valid_to TEXT, ends_at TEXT, `),
  annals_link_rows: rowsTable(
    "older_seq INTEGER NOT NULL, kind TEXT NOT NULL, ",
    "stream, seq, older_seq, kind",
  ),
  annals_conversation_rows: rowsTable(""),
  annals_message_rows: rowsTable("role TEXT, "),
  annals_receipt_rows: rowsTable(`event_id TEXT NOT NULL, type TEXT NOT NULL, origin TEXT NOT NULL,
    at TEXT NOT NULL, erased INTEGER NOT NULL, `),
};

const BLOB_TABLES = {
  annals_checkpoints: `(stream INTEGER NOT NULL, projection TEXT NOT NULL, checkpoint TEXT NOT NULL,
    PRIMARY KEY (stream, projection))`,
  annals_blobs: `(stream INTEGER NOT NULL, projection TEXT NOT NULL, name TEXT NOT NULL,
    padding BLOB NOT NULL, bytes BLOB NOT NULL, PRIMARY KEY (stream, projection, name))`,
};

const ALARMS = `CREATE TABLE annals_alarms (topic TEXT NOT NULL, at INTEGER NOT NULL,
  stream INTEGER NOT NULL UNIQUE, PRIMARY KEY (topic, at, stream)) WITHOUT ROWID`;

/** Rows `r` of the table, each with its stream `s` and its body `b`. */
const withBodies = (table: string) => `${table} r
  JOIN annals_streams s ON s.id = r.stream
  JOIN annals_events e ON e.stream = r.stream AND e.seq = r.seq
  JOIN annals_bodies b ON b.id = e.body_id AND b.body IS NOT NULL`;

const field = (name: string) => `json_extract(b.body, '$.${name}')`;
const envelopeField = (name: string) => `json_extract(e.envelope, '$.${name}')`;
const MEMORY_ID = `CASE WHEN r.uses_host_id THEN ${field("hostId")} ELSE r.event_id END`;
const idOfMemory = (seq: string) => `(SELECT ${MEMORY_ID} FROM ${withBodies("annals_memory_rows")}
  WHERE r.stream = o.stream AND r.seq = ${seq})`;

const VIEWS = {
  scopes: `SELECT s.name AS scope, max(${field("keys")}) AS keys
    FROM ${withBodies("annals_tags")} WHERE r.tag = 'type:scope.named' AND s.name < '~' GROUP BY s.name`,
  memories: `SELECT s.name AS scope, ${MEMORY_ID} AS id, ${field("text")} AS text,
      ${field("kind")} AS kind, ${field("author")} AS author,
      CASE WHEN r.retired_as IS NOT NULL THEN 'retired'
           WHEN r.ends_at <= strftime('%Y-%m-%dT%H:%M:%fZ', 'now') THEN 'ended'
           ELSE 'current' END AS status,
      r.retired_as, ${idOfMemory("o.superseded_by_seq")} AS superseded_by, r.recorded_at,
      ${field("saidAt")} AS said_at, ${field("occurredAt")} AS occurred_at, r.valid_from, r.valid_to,
      coalesce(${field("entities")}, '[]') AS entities, coalesce(${field("metadata")}, '{}') AS metadata,
      r.seq
    FROM ${withBodies("annals_memory_rows")}
    JOIN annals_memory_rows o ON o.stream = r.stream AND o.seq = r.seq`,
  links: `SELECT s.name AS scope, o.kind, ${idOfMemory("o.seq")} AS newer,
      ${idOfMemory("o.older_seq")} AS older
    FROM annals_link_rows o JOIN annals_streams s ON s.id = o.stream`,
  conversations: `SELECT s.name AS scope, ${field("conversation")} AS id, ${field("title")} AS title,
      ${field("startedAt")} AS started_at, r.seq
    FROM ${withBodies("annals_conversation_rows")}`,
  messages: `SELECT s.name AS scope, ${field("conversation")} AS conversation, ${field("id")} AS id,
      r.role, ${field("author")} AS author, ${field("at")} AS at, ${field("content")} AS content, r.seq
    FROM ${withBodies("annals_message_rows")}`,
  receipts: `SELECT s.name AS scope, r.seq, r.event_id, r.type, r.origin, r.at, r.erased,
      ${envelopeField("job")} AS job, ${envelopeField("outcome")} AS outcome,
      ${envelopeField("links[0].kind")} AS link
    FROM annals_receipt_rows r JOIN annals_streams s ON s.id = r.stream
    LEFT JOIN annals_events e ON e.stream = r.stream AND e.seq = r.seq`,
};

/** The name and definition of each view that is missing, or that another version defined. */
function outdatedViews(database: Database): [string, string][] {
  const defined = database.column<string>("SELECT sql FROM sqlite_master WHERE type = 'view'");
  return Object.entries(VIEWS)
    .map(([name, select]): [string, string] => [name, `CREATE VIEW ${name} AS ${select}`])
    .filter(([, definition]) => !defined.includes(definition));
}

const namesIn = (database: Database) =>
  new Set(database.column<string>("SELECT name FROM sqlite_master"));

/** Reads only, so a store that is refused is left untouched. */
export const formatVersionOf = (database: Database): number =>
  namesIn(database).has("annals_meta") ? supportedVersion(database) : 0;

/** Throws if the store is in a format that this Annals does not know. */
export function supportedVersion(database: Database): number {
  const [text] = database.column<string>(
    "SELECT value FROM annals_meta WHERE key = 'format_version'",
  );
  const version = Number(text);
  if (!Number.isInteger(version) || version < 1) throw new Error("malformed format version");
  if (version <= FORMAT_VERSION) return version;
  throw new AnnalsError(
    "store_too_new",
    `${database.path} is in format ${version}, and this Annals reads up to format ${FORMAT_VERSION}. ` +
      "It has been left as it is. Upgrade Annals to open it.",
  );
}

const DERIVED_TABLES = { ...BLOB_TABLES, ...ROW_TABLES };

const LOG_TABLES = ["streams", "events", "bodies", "tags", "erasures"].map(
  (name) => `annals_${name}`,
);

export function isUpToDate(database: Database): boolean {
  const names = namesIn(database);
  const lost =
    names.has("annals_meta") &&
    formatVersionOf(database) === FORMAT_VERSION &&
    LOG_TABLES.find((name) => !names.has(name));
  if (lost) throw new Error(`no such table: ${lost}`);
  return (
    formatVersionOf(database) === FORMAT_VERSION &&
    Object.keys(DERIVED_TABLES).every((name) => names.has(name)) &&
    names.has("annals_alarms") &&
    hasRecordTables(database) &&
    outdatedViews(database).length === 0
  );
}

/** Call inside a transaction. */
export function migrate(database: Database): void {
  for (const step of MIGRATIONS.slice(formatVersionOf(database))) database.exec(step);
  database.run(
    "INSERT OR REPLACE INTO annals_meta VALUES ('format_version', ?)",
    `${FORMAT_VERSION}`,
  );

  // Checkpoints vouch for the rest, so if a part of a projection is gone, all of it starts afresh.
  const names = namesIn(database);
  const isMissing = (tables: object) => Object.keys(tables).some((name) => !names.has(name));
  const lost = isMissing(BLOB_TABLES) ? DERIVED_TABLES : isMissing(ROW_TABLES) ? ROW_TABLES : {};
  for (const [name, columns] of Object.entries<string>(lost)) {
    database.exec(`DROP TABLE IF EXISTS ${name}; CREATE TABLE ${name} ${columns}`);
  }
  if (Object.keys(lost).length > 0) {
    database.exec(`DELETE FROM annals_checkpoints WHERE projection = 'tables';
      UPDATE annals_streams SET settled_by = ''`);
  }
  if (!names.has("annals_alarms")) {
    database.exec(ALARMS);
    reprojectRecords(database);
  }
  migrateRecordTables(database);
  for (const [name, definition] of outdatedViews(database)) {
    database.exec(`DROP VIEW IF EXISTS ${name}; ${definition}`);
  }
}
