/** Empty stores on the shared servers. Each is removed when its test ends. */
import { randomBytes } from "node:crypto";
import { createClient } from "@redis/client";
import pg from "pg";
import { inject, onTestFinished } from "vitest";
import { provision, serverStore } from "../../../src/servers.ts";

export function withParameters(url, parameters) {
  const changed = new URL(url);
  for (const [name, value] of Object.entries(parameters))
    changed.searchParams.set(name, String(value));
  return changed.href;
}

const newName = () => `test_${randomBytes(6).toString("hex")}`;

export async function storeAt(url) {
  const store = await serverStore(url);
  onTestFinished(() => store.close());
  await store.migrate();
  return store;
}

/** Runs SQL as another program would. */
export async function inPostgres(url, text, values?) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

export async function inRedis(url, work) {
  const client = await createClient({ url }).connect();
  try {
    return await work(client);
  } finally {
    client.destroy();
  }
}

export function unprovisionedPostgres() {
  const [server, schema] = [inject("postgres"), newName()];
  onTestFinished(async () => {
    await inPostgres(server, `DROP SCHEMA IF EXISTS ${schema} CASCADE`);
  });
  return withParameters(server, { schema });
}

export function unprovisionedRedis() {
  const [server, prefix] = [inject("redis"), newName()];
  onTestFinished(() =>
    inRedis(server, async (client) => {
      for await (const keys of client.scanIterator({ MATCH: `${prefix}:*`, COUNT: 1000 }))
        if (keys.length > 0) await client.unlink(keys);
    }),
  );
  return withParameters(server, { prefix });
}

const provisioned =
  (newUrl) =>
  async (options = {}) => {
    const url = newUrl();
    await provision(url, options);
    return url;
  };

export const newPostgres = provisioned(unprovisionedPostgres);
export const newRedis = provisioned(unprovisionedRedis);
