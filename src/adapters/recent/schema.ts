/**
 * Postgres leaves deleted values in dead rows and in its write-ahead log. So only receipts, which
 * come from envelopes and are never erased, are in tables that are saved. Text and vectors are in
 * temporary tables, which write no log, in a tablespace whose folder exists only in memory.
 */

/** Changes with `SAVED`. Files of another version are thrown away. */
export const SCHEMA_VERSION = 1;

export const VOLATILE_FOLDER = "/volatile";

/** The role that a host's queries run as. */
export const READER = "annals_reader";

/** Each is run alone, because a tablespace cannot be made inside a transaction. */
export const SAVED = [
  `CREATE TABLESPACE volatile LOCATION '${VOLATILE_FOLDER}'`,
  `CREATE EXTENSION vector;
   CREATE TABLE annals_positions (
     scope text PRIMARY KEY, after int NOT NULL, through int NOT NULL, hash text NOT NULL,
     erasure int NOT NULL
   );
   CREATE TABLE receipts (
     scope text COLLATE "C", seq int, event_id text NOT NULL, type text NOT NULL,
     origin text NOT NULL, at text NOT NULL, erased boolean NOT NULL, job text, outcome text,
     link text, PRIMARY KEY (scope, seq)
   );
   CREATE ROLE ${READER};
   GRANT SELECT ON receipts TO ${READER};
   GRANT CREATE ON TABLESPACE volatile TO ${READER};
   -- The first would let a query take back the owner's role, and the second writes to the log.
   REVOKE EXECUTE ON FUNCTION set_config, pg_logical_emit_message(boolean, text, text, boolean),
     pg_logical_emit_message(boolean, text, bytea, boolean) FROM PUBLIC;
   CREATE TABLE annals_meta AS SELECT ${SCHEMA_VERSION} AS version`,
];

/** Never to be analysed: statistics hold samples of the values, and are saved. */
export const VOLATILE = `
  SET temp_tablespaces = volatile;
  CREATE TEMP TABLE scopes (scope text COLLATE "C" PRIMARY KEY, keys jsonb NOT NULL);
  CREATE TEMP TABLE profile_lines (
    scope text COLLATE "C", line int, text text NOT NULL, memories jsonb NOT NULL,
    PRIMARY KEY (scope, line)
  );
  CREATE TEMP TABLE annals_summaries (
    scope text COLLATE "C", key text, conversation text NOT NULL, text text NOT NULL,
    seq int NOT NULL, PRIMARY KEY (scope, key)
  );
  CREATE TEMP VIEW summaries AS SELECT scope, conversation, text, seq FROM annals_summaries;
  -- Whole numbers add up without rounding, so cosines come out as they do from the segments.
  CREATE TEMP TABLE annals_vectors (
    scope text COLLATE "C", seq int, passage int, scale float8 NOT NULL, codes vector NOT NULL,
    PRIMARY KEY (scope, seq, passage)
  );
  CREATE TEMP VIEW vectors AS
    SELECT scope, seq, passage, l2_normalize(codes) AS embedding FROM annals_vectors;
  GRANT SELECT ON scopes, profile_lines, summaries, vectors TO ${READER}`;

/** The catalogues that gain dead rows each time that the temporary tables are made again. */
export const CHURNED_CATALOGUES = `pg_class, pg_attribute, pg_type, pg_depend, pg_shdepend,
  pg_index, pg_constraint, pg_rewrite`;
