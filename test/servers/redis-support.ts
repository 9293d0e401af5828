import { onTestFinished } from "vitest";
import { provision } from "../../src/servers.ts";
import { startRedis } from "./support/processes.ts";
import { inRedis } from "./support/stores.ts";

export async function emptyRedis(settings = {}) {
  const server = await startRedis(settings);
  onTestFinished(() => server.remove());
  return server;
}

/** A provisioned server for one test, which may reconfigure it or kill it. */
export async function ownRedis(settings = {}) {
  const server = await emptyRedis(settings);
  await provision(server.url);
  return server;
}

export const command = (url, ...words) => inRedis(url, (client) => client.sendCommand(words));

export const keyIn = (url, name) =>
  `${new URL(url).searchParams.get("prefix") ?? "annals"}:${name}`;

const READERS = {
  string: (key) => ["GET", key],
  hash: (key) => ["HGETALL", key],
  zset: (key) => ["ZRANGE", key, "0", "-1", "WITHSCORES"],
  stream: (key) => ["XRANGE", key, "-", "+"],
};

/** Every key of a store, with all that it holds. */
export const dumpOf = (url) =>
  inRedis(url, async (client) => {
    const dump = {};
    for (const key of await client.keys(keyIn(url, "*"))) {
      const reader = READERS[await client.type(key)];
      if (reader) dump[key] = await client.sendCommand(reader(key));
    }
    return dump;
  });
