/** The tables that AgentPM specifies, and those in which Annals notes what it put there. */
import { AnnalsError } from "../../../../domain/errors.ts";
import type { Groundwork, RecordTable } from "../../../../domain/ports/record-tables.ts";
import type { Database } from "../database.ts";

const SCHEMA_VERSION = 2;
export const GROUNDWORK = "records_groundwork";

const PV = "package, package_version";
const required = (names: string) => names.replaceAll(/\w+/g, "$& TEXT NOT NULL");

/** As of version 1. */
const TABLES = {
  memory_meta: `${required("key, value")}, PRIMARY KEY (key)`,
  memory_records: `${required(`id, ${PV}, space, space_model, record_type, schema_version,
    scope_json, scope_hash, content_json, provenance_json, created_at, updated_at`)},
    expires_at TEXT, archived_at TEXT, ordinal INTEGER, PRIMARY KEY (${PV}, space, scope_hash, id)`,
  memory_sequence_state: `${required(`${PV}, space, scope_json, scope_hash`)},
    next_ordinal INTEGER NOT NULL, updated_at TEXT NOT NULL, PRIMARY KEY (${PV}, space, scope_hash)`,
  memory_operation_state: `${required(`${PV}, operation, scope_json, scope_hash, trigger_type`)},
    armed INTEGER NOT NULL, baseline_at TEXT, last_completed_at TEXT, next_eligible_at TEXT,
    last_observed_value INTEGER, watermark_json TEXT, updated_at TEXT NOT NULL,
    PRIMARY KEY (${PV}, operation, scope_hash)`,
  memory_vectors: `${required(`record_id, ${PV}, space, record_type, scope_hash,
    embedding_provider, embedding_model`)}, dimensions INTEGER NOT NULL, content_hash TEXT NOT NULL,
    vector BLOB NOT NULL, updated_at TEXT NOT NULL,
    PRIMARY KEY (${PV}, space, scope_hash, record_id, embedding_provider, embedding_model),
    FOREIGN KEY (${PV}, space, scope_hash, record_id)
      REFERENCES memory_records (${PV}, space, scope_hash, id)`,
};
const ADDED_IN_VERSION_2 = ["last_failed_at", "last_failure_json"];

export const IS_CURRENT_DOCUMENT = "space_model = 'document' AND archived_at IS NULL";

const INDEXES = {
  idx_memory_records_active_lookup: `memory_records (${PV}, space, scope_hash, record_type, archived_at)`,
  idx_memory_records_sequence: `memory_records (${PV}, space, scope_hash, ordinal)`,
  idx_memory_records_expires_at: "memory_records (expires_at)",
  idx_memory_records_document_current: `memory_records (${PV}, space, scope_hash) WHERE ${IS_CURRENT_DOCUMENT}`,
  idx_memory_vectors_lookup: `memory_vectors (${PV}, space, record_type, scope_hash, embedding_provider, embedding_model)`,
};

/** By the stream's name and not its number, so that they outlive a repair. */
const OWN_TABLES = {
  annals_record_claims: `stream TEXT PRIMARY KEY, seq INTEGER NOT NULL,
    package TEXT, package_version TEXT, scope_hash TEXT`,
  annals_record_marks: `${required("stream, alias, kind, name, id, fingerprint")}, PRIMARY KEY (stream, alias)`,
};

export const TABLE_OF = {
  records: "memory_records",
  sequences: "memory_sequence_state",
  operations: "memory_operation_state",
} as const satisfies Record<RecordTable, keyof typeof TABLES>;

const HOLDS_RECORDS = "name >= 'r' AND name < 's'";

const namesIn = (database: Database) =>
  new Set(database.column<string>("SELECT name FROM sqlite_master"));

/** Reads only, so a file that is refused is left untouched. */
export const schemaVersionOf = (database: Database): number =>
  namesIn(database).has("memory_meta") ? supportedSchema(database) : 0;

export function supportedSchema(database: Database): number {
  const [text = "0"] = database.column<string>(
    "SELECT CAST(value AS TEXT) FROM memory_meta WHERE key = 'schema_version'",
  );
  if (!/^\d+$/.test(text)) throw new Error("malformed schema_version in memory_meta");
  if (Number(text) <= SCHEMA_VERSION) return Number(text);
  throw new AnnalsError(
    "store_too_new",
    `${database.path} has AgentPM's schema version ${text}, and this Annals reads up to version ` +
      `${SCHEMA_VERSION}. It has been left as it is. Upgrade Annals to open it.`,
  );
}

export function hasRecordTables(database: Database): boolean {
  const names = namesIn(database);
  return (
    schemaVersionOf(database) === SCHEMA_VERSION &&
    Object.keys({ ...TABLES, ...INDEXES, ...OWN_TABLES }).every((name) => names.has(name))
  );
}

/** Call inside a transaction, once the log's tables are there. */
export function migrateRecordTables(database: Database): void {
  schemaVersionOf(database);
  const found = namesIn(database);
  createSpecified(database);

  const hasAny = (source: string) => database.column(`SELECT 1 FROM ${source} LIMIT 1`).length > 0;
  const hasStreams = hasAny(`annals_streams WHERE ${HOLDS_RECORDS}`);
  const lacksOwn = Object.keys(OWN_TABLES).some((name) => !found.has(name));
  const remade = Object.entries(TABLE_OF).filter(([, table]) => !found.has(table));
  const note = (work: Groundwork) =>
    database.run("INSERT OR IGNORE INTO annals_meta VALUES (?, ?)", GROUNDWORK, work);

  if (lacksOwn) {
    for (const [name, columns] of Object.entries(OWN_TABLES))
      database.exec(
        `DROP TABLE IF EXISTS ${name}; CREATE TABLE ${name} (${columns}) WITHOUT ROWID`,
      );
    // Nothing says what was projected, so a row that is missing may have been deleted on purpose.
    database.exec(`INSERT INTO annals_record_claims (stream, seq)
      SELECT name, json_extract(head, '$.seq') FROM annals_streams
      WHERE ${HOLDS_RECORDS} AND json_valid(head)`);
    if (!hasStreams && Object.values(TABLE_OF).some(hasAny)) note("adoption");
  }
  for (const [kind] of remade) {
    database.run("DELETE FROM annals_record_marks WHERE kind = ?", kind);
    database.exec("UPDATE annals_record_claims SET seq = 0");
  }
  if (hasStreams && (lacksOwn || remade.length > 0)) {
    reprojectRecords(database);
    note("projection");
  }
}

export function reprojectRecords(database: Database): void {
  database.exec(`DELETE FROM annals_checkpoints WHERE projection = 'records';
    UPDATE annals_streams SET settled_by = '' WHERE ${HOLDS_RECORDS}`);
}

function createSpecified(database: Database): void {
  for (const [name, columns] of Object.entries(TABLES))
    database.exec(`CREATE TABLE IF NOT EXISTS ${name} (${columns})`);
  for (const [name, definition] of Object.entries(INDEXES)) {
    const kind = definition.includes(IS_CURRENT_DOCUMENT) ? "UNIQUE INDEX" : "INDEX";
    database.exec(`CREATE ${kind} IF NOT EXISTS ${name} ON ${definition}`);
  }
  const columns = database.column("SELECT name FROM pragma_table_info('memory_operation_state')");
  for (const column of ADDED_IN_VERSION_2.filter((name) => !columns.includes(name)))
    database.exec(`ALTER TABLE memory_operation_state ADD COLUMN ${column} TEXT`);
  database.run(
    "INSERT OR REPLACE INTO memory_meta (key, value) VALUES ('schema_version', ?)",
    `${SCHEMA_VERSION}`,
  );
}
