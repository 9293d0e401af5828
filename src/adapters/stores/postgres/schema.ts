/**
 * The layout of a Postgres store. Each table but `meta` begins with `stream`, in its primary key and
 * in every statement about one scope, so that it can be partitioned or distributed by that column.
 */
import { VIEWS, viewsSql } from "./views.ts";

export const FORMAT_VERSION = 1;

const NAME = 'text COLLATE "C" NOT NULL';

export const ROW_TABLES = {
  memory_rows: `seq int, event_id text NOT NULL, uses_host_id boolean NOT NULL,
    recorded_at text NOT NULL, retired_as text, superseded_by_seq int, valid_from text,
    valid_to text, ends_at text, PRIMARY KEY (stream, seq)`,
  link_rows: "seq int, older_seq int, kind text, PRIMARY KEY (stream, seq, older_seq, kind)",
  conversation_rows: "seq int, PRIMARY KEY (stream, seq)",
  message_rows: "seq int, role text, PRIMARY KEY (stream, seq)",
  receipt_rows: `seq int, event_id text NOT NULL, type text NOT NULL, origin text NOT NULL,
    at text NOT NULL, erased boolean NOT NULL, PRIMARY KEY (stream, seq)`,
};

const LOG_TABLES = {
  streams: `seq int NOT NULL, erasure int NOT NULL, head text NOT NULL,
    settled_by text[] NOT NULL DEFAULT '{}', due_since timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (stream)`,
  events:
    "seq int, hash text NOT NULL, envelope text NOT NULL, body text, PRIMARY KEY (stream, seq)",
  tags: `tag ${NAME}, seq int, PRIMARY KEY (stream, tag, seq)`,
  erasures: "by_seq int, seq int, PRIMARY KEY (stream, by_seq, seq)",
};

export const PROJECTION_TABLES = {
  checkpoints: `projection ${NAME}, checkpoint text NOT NULL, PRIMARY KEY (stream, projection)`,
  blobs: `projection ${NAME}, name ${NAME}, bytes bytea NOT NULL,
    PRIMARY KEY (stream, projection, name)`,
  // Half precision holds the 8-bit codes exactly, so cosines come out as they do in other stores.
  vector_rows: `projection ${NAME}, seq int, passage int, scale real NOT NULL, codes halfvec NOT NULL,
    PRIMARY KEY (stream, projection, seq, passage)`,
};

export const TABLES = {
  ...LOG_TABLES,
  ...PROJECTION_TABLES,
  ...ROW_TABLES,
  alarms: `topic ${NAME}, at float8 NOT NULL, PRIMARY KEY (stream)`,
  leases: `work ${NAME}, holder text NOT NULL, ends_at timestamptz NOT NULL, PRIMARY KEY (stream, work)`,
};

export interface Layout {
  /** Quoted. */
  readonly schema: string;
  /** Splits each table into this many, by a hash of the stream. */
  readonly partitions?: number | undefined;
  /** A role to let use the store, but not alter it. */
  readonly grant?: string | undefined;
}

const PGVECTOR = `CREATE EXTENSION IF NOT EXISTS vector;
-- pgvector may be installed in any schema.
SELECT set_config('search_path', extnamespace::regnamespace::text, true)
  FROM pg_extension WHERE extname = 'vector';`;

/** Makes whatever is missing. Run it in a transaction. */
export function schemaSql({ schema, partitions = 0, grant }: Layout): string {
  const tables = Object.entries(TABLES).flatMap(([name, columns]) => [
    `CREATE TABLE IF NOT EXISTS ${schema}.${name} (\n    stream ${NAME}, ${columns}\n)` +
      `${partitions > 0 ? " PARTITION BY HASH (stream)" : ""};`,
    ...Array.from(
      { length: partitions },
      (_, index) =>
        `CREATE TABLE IF NOT EXISTS ${schema}.${name}_${index} PARTITION OF ${schema}.${name} ` +
        `FOR VALUES WITH (MODULUS ${partitions}, REMAINDER ${index});`,
    ),
  ]);
  return [
    PGVECTOR,
    `CREATE SCHEMA IF NOT EXISTS ${schema};`,
    `CREATE TABLE IF NOT EXISTS ${schema}.meta AS
    SELECT ${FORMAT_VERSION} AS format_version, ${partitions} AS partitions;`,
    ...tables,
    `CREATE INDEX IF NOT EXISTS streams_due ON ${schema}.streams (settled_by, stream);`,
    `CREATE INDEX IF NOT EXISTS alarms_due ON ${schema}.alarms (topic, at);`,
    ...viewsSql(schema),
    ...(grant ? [grantSql(schema, grant)] : []),
  ].join("\n");
}

/** Table by table, because the schema may hold other programs' too. */
export function grantSql(schema: string, roleName: string): string {
  const role = `"${roleName.replaceAll('"', '""')}"`;
  const each = (names: readonly string[]) => names.map((name) => `${schema}.${name}`).join(", ");
  return `GRANT USAGE ON SCHEMA ${schema} TO ${role};
GRANT SELECT, INSERT, UPDATE, DELETE ON ${each(Object.keys(TABLES))} TO ${role};
GRANT SELECT ON ${each(["meta", ...VIEWS])} TO ${role};
SELECT set_config('annals.role', E'${role.replaceAll(/['\\]/g, "$&$&")}', true);
DO $$ BEGIN
  EXECUTE format('GRANT USAGE ON SCHEMA %s TO %s',
    (SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'vector'),
    current_setting('annals.role'));
END $$;`;
}
