/** `annals/servers`: stores on Postgres and Redis. Each loads its driver when it is first asked for. */
import type { ConnectionOptions } from "node:tls";
import * as Schema from "effect/Schema";
import { Struct, optional } from "effect/Schema";
import { Address, serverKindOf } from "./adapters/servers/address.ts";
import { AnnalsError } from "./domain/errors.ts";
import type { Store } from "./domain/ports/store.ts";
import { isPlainObject } from "./domain/values.ts";
import { checked, Name } from "./inputs.ts";

export interface ServerOptions {
  /** Options of Node's `tls.connect`, such as `ca`, `cert` and `key`. Giving them turns TLS on. */
  readonly tls?: ConnectionOptions | undefined;
}

/** For Postgres alone. */
export interface SchemaOptions {
  /** Splits each table into this many, by scope. It cannot be changed later. */
  readonly partitions?: number | undefined;
  /** A role to let use the store, but not alter it. */
  readonly grant?: string | undefined;
}

export interface Provisioned {
  /** False if the store was there already. */
  created: boolean;
  /** Each setting of the server that could lose data. */
  risks: string[];
}

const MAX_PARTITIONS = 1024;

const tls = optional(
  Schema.declare((value): value is ConnectionOptions => isPlainObject(value), {
    expected: "options for tls.connect",
  }),
);
const layout = {
  partitions: optional(Schema.Int.check(Schema.isBetween({ minimum: 2, maximum: MAX_PARTITIONS }))),
  grant: optional(Name),
};

const postgres = () => import("./adapters/stores/postgres/server.ts");
const redis = () => import("./adapters/stores/redis/index.ts");

/**
 * The same store as `openAnnals({ store: url })` opens, for options that a URL cannot hold.
 *
 * @example
 * const store = await serverStore("postgres://app@db.internal/memory", { tls: { ca } });
 * const annals = await openAnnals({ store });
 */
export async function serverStore(url: string, options: ServerOptions = {}): Promise<Store> {
  const given = checked(Struct({ tls }), options, "options");
  return serverOf(url) === "postgres"
    ? (await postgres()).postgresStore(new Address(url), given.tls)
    : (await redis()).redisStore(new Address(url), given.tls);
}

/** Creates whatever the store lacks on its server. It is safe to repeat, and never removes anything. */
export async function provision(
  url: string,
  options: ServerOptions & SchemaOptions = {},
): Promise<Provisioned> {
  const { tls: secure, ...schema } = checked(Struct({ tls, ...layout }), options, "options");
  const isPostgres = serverOf(url) === "postgres";
  if (!isPostgres && (schema.partitions ?? schema.grant) !== undefined) throw postgresOnly();
  const created = isPostgres
    ? await (await postgres()).provisionPostgres(new Address(url), schema, secure)
    : await (await redis()).provisionRedis(new Address(url), secure);
  const store = await serverStore(url, { tls: secure });
  try {
    return { created, risks: (await store.risks?.()) ?? [] };
  } finally {
    await store.close();
  }
}

/** What `provision` would run in the database, for a migration tool. It connects to nothing. */
export async function provisionSql(url: string, options: SchemaOptions = {}): Promise<string> {
  const schema = checked(Struct(layout), options, "options");
  if (serverOf(url) !== "postgres") throw postgresOnly();
  return (await postgres()).provisionSql(new Address(url), schema);
}

function serverOf(url: string): "postgres" | "redis" {
  const kind = serverKindOf(checked(Schema.String, url, "url"));
  if (kind) return kind;
  throw new AnnalsError(
    "invalid_input",
    "A server's address starts with postgres://, redis:// or rediss://. Other stores set themselves up.",
  );
}

const postgresOnly = (): AnnalsError =>
  new AnnalsError(
    "invalid_input",
    "SQL, partitions and grants are for Postgres, and not for Redis.",
  );
