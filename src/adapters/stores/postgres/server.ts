/** A store on a Postgres server, which any number of nodes may share. */
import type { ConnectionOptions } from "node:tls";
import { AnnalsError } from "../../../domain/errors.ts";
import type { Store } from "../../../domain/ports/store.ts";
import { Address } from "../../servers/address.ts";
import { checkedSchema, Database } from "./database.ts";
import { postgresLeases } from "./due.ts";
import { sqlStateOf } from "./faults.ts";
import { provision } from "./format.ts";
import { poolAt } from "./pool.ts";
import { type Layout, schemaSql } from "./schema.ts";
import { storeIn } from "./store.ts";

const NO_SUCH_DATABASE = "3D000";
/** The second is what a race to create it gives. */
const DATABASE_EXISTS = ["42P04", "23505"];

const RISKS = {
  fsync: "a crash of its machine can corrupt the database",
  synchronous_commit: "a crash can lose the last writes that were acknowledged",
};

export const databaseAt = (address: Address, tls?: ConnectionOptions): Database =>
  new Database(poolAt(address, tls), checkedSchema(address.text("schema")));

/** Connects at its first use. */
export function postgresStore(address: Address, tls?: ConnectionOptions): Store {
  const database = databaseAt(address, tls);
  return {
    // Old rows go when the server vacuums, and their copies when its log and backups roll over.
    ...storeIn(database, async () => undefined),
    leases: postgresLeases(database),
    async risks() {
      const off = await database.column<keyof typeof RISKS>(
        "SELECT name AS value FROM unnest($1::text[]) name WHERE current_setting(name) = 'off'",
        Object.keys(RISKS),
      );
      const [isStandby] = await database.column<boolean>("SELECT pg_is_in_recovery() AS value");
      return [
        ...off.map((name) => `${address.shown} has ${name} off, so ${RISKS[name]}. Turn it on.`),
        ...(isStandby
          ? [
              `${address.shown} is a replica, so it may serve what has been corrected or erased. Connect to the primary.`,
            ]
          : []),
      ];
    },
  };
}

export const provisionSql = (address: Address, layout: Omit<Layout, "schema">): string =>
  `BEGIN;\n${schemaSql({ ...layout, schema: `"${checkedSchema(address.text("schema"))}"` })}\nCOMMIT;\n`;

/** Resolves to whether the store is new. */
export async function provisionPostgres(
  address: Address,
  layout: Omit<Layout, "schema">,
  tls?: ConnectionOptions,
): Promise<boolean> {
  const database = databaseAt(address, tls);
  try {
    await createIfMissing(database, address, tls);
    return await provision(database, layout);
  } finally {
    await database.close();
  }
}

async function createIfMissing(database: Database, address: Address, tls?: ConnectionOptions) {
  const fault: unknown = await database.driver.script("SELECT").catch((cause: unknown) => cause);
  if (sqlStateOf(fault) !== NO_SUCH_DATABASE) return;
  const { url } = address;
  const name = decodeURI(url.pathname.slice(1));
  if (!name)
    throw new AnnalsError("invalid_input", `Name a database, as in ${address.shown}/memory.`);
  url.pathname = "/postgres";
  const server = databaseAt(new Address(url.href), tls);
  const create = () =>
    server.driver
      .script(`CREATE DATABASE "${name.replaceAll('"', '""')}" TEMPLATE template0 ENCODING 'UTF8'`)
      .catch((cause: unknown) => {
        if (!DATABASE_EXISTS.includes(sqlStateOf(cause) ?? "")) throw cause;
      });
  await server.once(create).finally(() => server.close());
}
