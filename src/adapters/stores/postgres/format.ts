/** Checking a store's format, and setting one up. */
import { AnnalsError } from "../../../domain/errors.ts";
import type { Database } from "./database.ts";
import type { Session } from "./driver.ts";
import { unprovisioned } from "./faults.ts";
import { FORMAT_VERSION, grantSql, type Layout, schemaSql, TABLES } from "./schema.ts";
import { VIEWS } from "./views.ts";

const OLDEST_PGVECTOR = [0, 7];
const RELATIONS = ["meta", ...Object.keys(TABLES), ...VIEWS];
/** While a change waits for its lock, every writer waits behind it. */
const LOCK_TIMEOUT_MS = 3000;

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
       ARRAY(SELECT relname::text FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
         WHERE nspname = $1) AS tables,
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
  const { meta, missing, vector_schema } = await database.once(() => survey(driver, database));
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
    const { meta, tables, vector_schema } = await survey(session, database);
    const taken = RELATIONS.find((relation) => tables.includes(relation));
    if (!meta && taken)
      throw refusal(`has a table or view ${name}.${taken} already. Name another schema`);
    const { partitions = meta?.partitions } = layout;
    if (meta && partitions !== meta.partitions)
      throw refusal(`has ${meta.partitions} partitions. To change that, restore into a new schema`);
    await session.script(`SET LOCAL lock_timeout = ${LOCK_TIMEOUT_MS}`);
    const isWhole = vector_schema && RELATIONS.every((relation) => tables.includes(relation));
    if (!isWhole) await session.script(schemaSql({ ...layout, schema, partitions }));
    else if (layout.grant) await session.script(grantSql(schema, layout.grant));
    return !meta;
  };
  return database.once(() => driver.transaction(setUp));
}
