/** The two tables, which share a schema with a memory store or have it to themselves. */
import type { Session } from "../../../stores/postgres/driver.ts";

/** Each is quoted, to stand in a statement. */
export interface Tables {
  readonly packages: string;
  readonly chunks: string;
  /** The schema that the extension is in. */
  readonly pgvector: string;
}

const tablesIn = (schema: string, pgvector: string): Tables => ({
  packages: `"${schema}".knowledge_packages`,
  chunks: `"${schema}".knowledge_chunks`,
  pgvector,
});

async function survey(session: Session, schema: string) {
  const [found] = await session.query<{
    pgvector: string | null;
    has_schema: boolean;
    tables: number;
  }>(
    `SELECT (SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'vector') AS pgvector,
       EXISTS (SELECT FROM pg_namespace WHERE nspname = $1) AS has_schema,
       (SELECT count(*)::int FROM pg_tables WHERE schemaname = $1
          AND tablename IN ('knowledge_packages', 'knowledge_chunks')) AS tables`,
    [schema],
  );
  return found!;
}

export async function findTables(session: Session, schema: string): Promise<Tables | undefined> {
  const { pgvector, tables } = await survey(session, schema);
  return pgvector && tables === 2 ? tablesIn(schema, pgvector) : undefined;
}

/** Run it in a transaction. */
export async function createTables(session: Session, schema: string): Promise<Tables> {
  // The lock of `annals provision`, which may be creating the same extension or schema.
  await session.script("SELECT pg_advisory_xact_lock(hashtext('annals provision'))");
  await session.script("CREATE EXTENSION IF NOT EXISTS vector");
  const { pgvector, has_schema } = await survey(session, schema);
  // IF NOT EXISTS would still need the right to create schemas.
  if (!has_schema) await session.script(`CREATE SCHEMA "${schema}"`);
  const tables = tablesIn(schema, pgvector!);
  await session.script(`
    CREATE TABLE IF NOT EXISTS ${tables.packages} (
      package text, version text, corpus_hash text NOT NULL, vectors_hash text NOT NULL,
      embedding_space text NOT NULL, PRIMARY KEY (package, version));
    CREATE TABLE IF NOT EXISTS ${tables.chunks} (
      package text, version text, position int, chunk text NOT NULL, source text NOT NULL,
      embedding ${tables.pgvector}.vector NOT NULL, PRIMARY KEY (package, version, position))`);
  return tables;
}
