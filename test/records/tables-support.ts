import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { connect, scratchFolder } from "../engine/support.ts";
import { openDesk } from "./support.ts";

export const ANA = { user: "ana", "agentpm:package": "@acme/desk@1.0.0" };
export const CHAT = { chat: "c1", user: "ana" };
export const hash = (text) => `sha256:${createHash("sha256").update(text).digest("hex")}`;
export const at = (day) => `2026-01-${String(day).padStart(2, "0")}T00:00:00+00:00`;

/** Written out from AgentPM's reference, and not taken from the code under test. */
const VERSION_1 = `
CREATE TABLE memory_meta (key TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE memory_records (id TEXT NOT NULL, package TEXT NOT NULL, package_version TEXT NOT NULL,
  space TEXT NOT NULL, space_model TEXT NOT NULL, record_type TEXT NOT NULL, schema_version TEXT NOT NULL,
  scope_json TEXT NOT NULL, scope_hash TEXT NOT NULL, content_json TEXT NOT NULL, provenance_json TEXT NOT NULL,
  created_at TEXT NOT NULL, updated_at TEXT NOT NULL, expires_at TEXT, archived_at TEXT, ordinal INTEGER,
  PRIMARY KEY (package, package_version, space, scope_hash, id));
CREATE TABLE memory_sequence_state (package TEXT NOT NULL, package_version TEXT NOT NULL, space TEXT NOT NULL,
  scope_json TEXT NOT NULL, scope_hash TEXT NOT NULL, next_ordinal INTEGER NOT NULL, updated_at TEXT NOT NULL,
  PRIMARY KEY (package, package_version, space, scope_hash));
CREATE TABLE memory_operation_state (package TEXT NOT NULL, package_version TEXT NOT NULL,
  operation TEXT NOT NULL, scope_json TEXT NOT NULL, scope_hash TEXT NOT NULL, trigger_type TEXT NOT NULL,
  armed INTEGER NOT NULL, baseline_at TEXT, last_completed_at TEXT, next_eligible_at TEXT,
  last_observed_value INTEGER, watermark_json TEXT, updated_at TEXT NOT NULL,
  PRIMARY KEY (package, package_version, operation, scope_hash));
CREATE TABLE memory_vectors (record_id TEXT NOT NULL, package TEXT NOT NULL, package_version TEXT NOT NULL,
  space TEXT NOT NULL, record_type TEXT NOT NULL, scope_hash TEXT NOT NULL, embedding_provider TEXT NOT NULL,
  embedding_model TEXT NOT NULL, dimensions INTEGER NOT NULL, content_hash TEXT NOT NULL, vector BLOB NOT NULL,
  updated_at TEXT NOT NULL,
  PRIMARY KEY (package, package_version, space, scope_hash, record_id, embedding_provider, embedding_model),
  FOREIGN KEY (package, package_version, space, scope_hash, record_id)
    REFERENCES memory_records (package, package_version, space, scope_hash, id));
CREATE INDEX idx_memory_records_active_lookup
  ON memory_records (package, package_version, space, scope_hash, record_type, archived_at);
CREATE INDEX idx_memory_records_sequence ON memory_records (package, package_version, space, scope_hash, ordinal);
CREATE INDEX idx_memory_records_expires_at ON memory_records (expires_at);
CREATE UNIQUE INDEX idx_memory_records_document_current
  ON memory_records (package, package_version, space, scope_hash)
  WHERE space_model = 'document' AND archived_at IS NULL;
CREATE INDEX idx_memory_vectors_lookup ON memory_vectors
  (package, package_version, space, record_type, scope_hash, embedding_provider, embedding_model);`;
const VERSION_2 = `ALTER TABLE memory_operation_state ADD COLUMN last_failed_at TEXT;
  ALTER TABLE memory_operation_state ADD COLUMN last_failure_json TEXT;`;
const MODELS = { card: "document", notes: "collection", turns: "sequence" };

/** Another program, which writes the tables with plain SQL. */
export async function harnessIn(folder) {
  const database = await connect(folder);
  const insert = (table, row, scope) => {
    const scope_json = JSON.stringify(scope);
    const all = {
      package: "@acme/desk",
      package_version: "1.0.0",
      ...(table !== "memory_vectors" && { scope_json }),
      scope_hash: hash(scope_json),
      updated_at: at(1),
      ...row,
    };
    const columns = Object.keys(all);
    database.run(
      `INSERT OR REPLACE INTO ${table} (${columns.join()}) VALUES (${columns.map(() => "?").join()})`,
      ...Object.values(all),
    );
  };
  const rows = (table = "memory_records") =>
    database.all(`SELECT * FROM ${table} ORDER BY 1, 2`).map((row) => Object.assign({}, row));
  return {
    database,
    insert,
    rows,
    texts: () =>
      rows()
        .map(({ content_json }) => String(JSON.parse(content_json).text))
        .toSorted(),
    record: (space, id, text, more = {}, scope = space === "turns" ? CHAT : { user: "ana" }) =>
      insert(
        "memory_records",
        {
          id,
          space,
          space_model: MODELS[space],
          record_type: "note",
          schema_version: "1.0.0",
          content_json: JSON.stringify({ text }),
          provenance_json: "{}",
          created_at: at(1),
          ...more,
        },
        scope,
      ),
    next: (next_ordinal) => insert("memory_sequence_state", { space: "turns", next_ordinal }, CHAT),
    edit: (id, text, day = 1) =>
      database.run(
        "UPDATE memory_records SET content_json = ?, updated_at = ? WHERE id = ?",
        JSON.stringify({ text }),
        at(day),
        id,
      ),
    remove: (id) => database.run("DELETE FROM memory_records WHERE id = ?", id),
  };
}

export async function harnessFile(version = 2) {
  const folder = scratchFolder();
  const harness = await harnessIn(folder);
  harness.database.exec(VERSION_1 + (version >= 2 ? VERSION_2 : ""));
  if (version > 0)
    harness.database.exec(`INSERT INTO memory_meta VALUES ('schema_version', '${version}')`);
  return { folder, harness };
}

/** A store that Annals made, and another program beside it. */
export async function sharedDesk() {
  const folder = scratchFolder();
  return { folder, ...(await openDesk(folder)), harness: await harnessIn(folder) };
}

export const bytesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => !name.endsWith("-shm"))
    .map((name) => readFileSync(join(folder, name), "latin1"))
    .join("");

export const problemsOf = async (annals) =>
  (await annals.audit()).problems.map(({ message }) => message);
