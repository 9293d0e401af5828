/** Checking a store's format, and setting one up. */
import { AnnalsError } from "../../../domain/errors.ts";
import type { Database } from "./database.ts";
import type { Session } from "./driver.ts";
import { unprovisioned } from "./faults.ts";
import { FORMAT_VERSION, type Layout, schemaSql, TABLES } from "./schema.ts";

const OLDEST_PGVECTOR = [0, 7];

export function assertFormat({ driver }: Database, version: number | null | undefined): void {
  if (version === FORMAT_VERSION) return;
  if (!version || version < FORMAT_VERSION)
    throw unprovisioned(driver.name, "it has no format version");
  throw new AnnalsError(
    "store_too_new",
    `${driver.name} is in format ${version}, and this Annals reads up to format ${FORMAT_VERSION}. ` +
      "It has been left as it is. Upgrade Annals, and then run `annals provision`.",
  );
}

interface Survey {
  readonly encoding: string;
  readonly tables: readonly string[];
  readonly vector_schema: string | null;
  readonly vector_version: string | null;
}

async function survey(session: Session, database: Database) {
  const [found] = await session.query<Survey>(
    `SELECT current_setting('server_encoding') AS encoding,
       ARRAY(SELECT tablename::text FROM pg_tables WHERE schemaname = $1) AS tables,
       extnamespace::regnamespace::text AS vector_schema, extversion AS vector_version
     FROM (SELECT) one LEFT JOIN pg_extension ON extname = 'vector'`,
    [database.name],
    true,
  );
  const { encoding, tables, vector_version } = found!;
  const unfit = (problem: string) =>
    new AnnalsError("unsupported", `${database.driver.name} ${problem}.`);
  if (encoding !== "UTF8") throw unfit(`is in ${encoding}. Use a database in UTF8`);
  if (vector_version?.localeCompare(OLDEST_PGVECTOR.join("."), "en", { numeric: true }) === -1)
    throw unfit(
      `has pgvector ${vector_version}. Update it to ${OLDEST_PGVECTOR.join(".")} or later`,
    );
  const [meta] = tables.includes("meta")
    ? await session.query<{ format_version?: number; partitions: number }>(
        `SELECT * FROM ${database.schema}.meta`,
        [],
        true,
      )
    : [];
  if (meta) assertFormat(database, meta.format_version);
  return { ...found!, meta, missing: Object.keys(TABLES).filter((name) => !tables.includes(name)) };
}

/** Reads only. Resolves to the schema that pgvector is in, quoted. */
export async function verify(database: Database): Promise<string> {
  const { driver, name } = database;
  // With no patience: at open, a wrong address is likelier than a restart.
  const { meta, missing, vector_schema } = await database.attempt(
    () => survey(driver, database),
    0,
  );
  if (!meta) throw unprovisioned(driver.name, `the schema ${name} holds no store`);
  if (!vector_schema) throw unprovisioned(driver.name, "pgvector is missing");
  if (missing[0]) throw unprovisioned(driver.name, `the table ${name}.${missing[0]} is missing`);
  return vector_schema;
}

/** Resolves to whether the store is new. */
export function provision(database: Database, layout: Omit<Layout, "schema">): Promise<boolean> {
  const { driver, schema, name } = database;
  const refusal = (problem: string) =>
    new AnnalsError("invalid_input", `${driver.name} ${problem}.`);
  const setUp = async (session: Session) => {
    await session.script("SELECT pg_advisory_xact_lock(hashtext('annals provision'))");
    const { meta, tables } = await survey(session, database);
    const taken = tables.find((table) => table === "meta" || Object.hasOwn(TABLES, table));
    if (!meta && taken) throw refusal(`has a table ${name}.${taken} already. Name another schema`);
    const { partitions = meta?.partitions } = layout;
    if (meta && partitions !== meta.partitions)
      throw refusal(`has ${meta.partitions} partitions. To change that, restore into a new schema`);
    await session.script(schemaSql({ ...layout, schema, partitions }));
    return !meta;
  };
  return database.attempt(() => driver.transaction(setUp), 0);
}
