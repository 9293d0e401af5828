import { PGlite, type PGliteOptions } from "@electric-sql/pglite";
import { CHURNED_CATALOGUES, SAVED, SCHEMA_VERSION, VOLATILE, VOLATILE_FOLDER } from "./schema.ts";

/** IndexedDB is written a whole file at a time and all at once: small files, and no torn pages. */
const SETTINGS = {
  wal_level: "minimal",
  max_wal_senders: 0,
  min_wal_size: "2MB",
  max_wal_size: "4MB",
  wal_recycle: "off",
  full_page_writes: "off",
  shared_buffers: "16MB",
  temp_buffers: "16MB",
};

/** Starts Postgres on what was saved, or on nothing, with every table in place. */
export async function startPostgres(options: PGliteOptions): Promise<PGlite> {
  const postgres = await PGlite.create({
    ...options,
    initDbStartParams: ["--wal-segsize=1", "--data-checksums"],
    startParams: [
      ...PGlite.defaultStartParams,
      ...Object.entries(SETTINGS).flatMap(([name, value]) => ["-c", `${name}=${value}`]),
    ],
  });
  const valueOf = async (query: string) =>
    (await postgres.query<unknown[]>(query, [], { rowMode: "array" })).rows[0]?.[0];

  const { FS: files } = postgres.Module;
  files.mkdirTree(VOLATILE_FOLDER);
  if (await valueOf("SELECT to_regclass('annals_meta')")) {
    const version = await valueOf("SELECT version FROM annals_meta");
    if (version !== SCHEMA_VERSION) throw new Error("its tables are of another version");
    const folder = await valueOf(`SELECT format('PG_%s_%s',
      current_setting('server_version_num')::int / 10000, catalog_version_no) FROM pg_control_system()`);
    files.mkdirTree(`${VOLATILE_FOLDER}/${String(folder)}`);
  } else for (const statements of SAVED) await postgres.exec(statements);

  await postgres.exec(VOLATILE);
  await postgres.exec(`VACUUM ${CHURNED_CATALOGUES}`);
  return postgres;
}
