import { describe, expect, it } from "vitest";
import { openAnnals } from "../../src/index.ts";
import { provision } from "../../src/servers.ts";
import { commandLine } from "../cli/support.ts";
import { listed, open, refusal } from "../engine/support.ts";
import { command, dumpOf, emptyRedis, keyIn, ownRedis } from "./redis-support.ts";
import { freePort } from "./support/processes.ts";
import { newRedis, unprovisionedRedis, withParameters } from "./support/stores.ts";

const UNPROVISIONED = {
  code: "store_unprovisioned",
  message: expect.stringContaining("annals provision"),
};

it("refuses a store that is not set up, names the command, and creates nothing", async () => {
  const url = unprovisionedRedis();
  expect(await refusal(open(url))).toMatchObject(UNPROVISIONED);
  expect(await dumpOf(url)).toEqual({});
  const results = await Promise.all([provision(url), provision(url)]);
  expect(results.filter(({ created }) => created)).toHaveLength(1);
  await (await open(url)).ana.remember("Likes tea");
  expect(await provision(url)).toMatchObject({ created: false });
  expect(await listed((await open(url)).ana)).toEqual(["Likes tea"]);
});

it("writes nothing to open or to read", async () => {
  const { url } = await ownRedis();
  const first = await open(url);
  await first.ana.remember("Likes tea");
  await first.annals.idle();
  await first.annals.close();
  const changes = async () => /rdb_changes_since_last_save:\d+/.exec(await command(url, "INFO"))[0];
  const before = await changes();
  const { annals, ana } = await open(url);
  expect((await ana.recall("tea")).hits).toHaveLength(1);
  await annals.scope({ user: "nobody" }).recall("tea");
  await annals.close();
  expect(await changes()).toBe(before);
});

it("does not take a flushed server for an empty store, also in an engine that is open", async () => {
  const { url } = await ownRedis();
  const { annals, ana } = await open(url);
  await ana.remember("Likes tea");
  await annals.idle();
  await command(url, "FLUSHALL");
  for (const call of [open(url), ana.recall("tea"), ana.remember("Keeps bees")].map(refusal))
    expect(await call).toMatchObject(UNPROVISIONED);
  expect(await dumpOf(url)).toEqual({});
});

it("refuses a newer format untouched, also in an engine that is open", async () => {
  const url = await newRedis();
  const { ana } = await open(url);
  await command(url, "SET", keyIn(url, "format"), "2");
  for (const call of [open(url), provision(url), ana.remember("Likes tea")].map(refusal))
    expect(await call).toMatchObject({
      code: "store_too_new",
      message: expect.stringContaining("Upgrade"),
    });
  expect(await dumpOf(url)).toEqual({ [keyIn(url, "format")]: "2" });
});

it("leaves another program's key alone", async () => {
  const url = unprovisionedRedis();
  await command(url, "SET", keyIn(url, "format"), "json");
  expect((await refusal(provision(url))).message).toContain("Name another prefix");
  expect(await dumpOf(url)).toEqual({ [keyIn(url, "format")]: "json" });
});

it("keeps prefixes and databases apart", async () => {
  const { url } = await ownRedis();
  await (await open(url)).ana.remember("Likes tea");
  for (const other of [`${url}/1`, withParameters(url, { prefix: "annals2" })]) {
    expect(await provision(other)).toEqual({ created: true, risks: [] });
    expect(await listed((await open(other)).ana)).toEqual([]);
  }
});

it("refuses a Cluster node, and says why", async () => {
  const bus = `${await freePort()}`;
  const { url } = await emptyRedis({ "cluster-enabled": "yes", "cluster-port": bus });
  for (const call of [open(url), open(`${url}/1`), provision(url)].map(refusal))
    expect(await call).toMatchObject({
      code: "unsupported",
      message: expect.stringContaining("Redis Cluster"),
    });
});

describe("a setting that could lose data", () => {
  const risksAt = async (store) => {
    const told = [];
    const { annals } = await open(store, { onRisk: (risk) => told.push(risk) });
    expect((await annals.status()).risks ?? []).toEqual(told);
    return told;
  };

  it.each([
    ["appendonly", "no"],
    ["appendfsync", "everysec"],
    ["maxmemory-policy", "allkeys-lru"],
  ])("is reported, and the host may refuse it: %s %s", async (name, value) => {
    const { url } = await ownRedis({ [name]: value });
    expect(await risksAt(url)).toEqual([expect.stringContaining(`has ${name} ${value}`)]);
    const onRisk = () => {
      throw new Error("Not here.");
    };
    await expect(openAnnals({ store: url, onRisk })).rejects.toThrow("Not here.");
  });

  it("is named as unknown if CONFIG has been removed", async () => {
    const { url } = await ownRedis({ "rename-command CONFIG": "" });
    expect(await risksAt(url)).toEqual([
      expect.stringContaining("does not let appendfsync be read"),
    ]);
  });

  it("is read from INFO if CONFIG is forbidden, and named as unknown if it cannot be", async () => {
    const { url } = await ownRedis({ "maxmemory-policy": "volatile-lru" });
    await command(url, "ACL", "SETUSER", "default", "-config");
    expect(await risksAt(url)).toEqual([
      expect.stringContaining("does not let appendfsync be read"),
      expect.stringContaining("has maxmemory-policy volatile-lru"),
    ]);
    await command(url, "ACL", "SETUSER", "default", "-info");
    expect(await risksAt(url)).toEqual(Array(3).fill(expect.stringContaining("does not let")));
  });
});

it("serves a user who has only its keys, and no dangerous command", async () => {
  const { url } = await ownRedis();
  const rights = ["~annals:*", "resetchannels", "+@all", "-@dangerous"];
  await command(url, "ACL", "SETUSER", "app", "on", ">secret", ...rights);
  const asApp = Object.assign(new URL(url), { username: "app", password: "secret" }).href;
  const { annals, ana } = await open(asApp, { onRisk: () => undefined });
  await ana.forget((await ana.remember("Likes tea")).id);
  await annals.rebuild();
  expect((await annals.audit()).problems).toEqual([]);
});

it("works from the command line, which never shows the password", async () => {
  const { url } = await emptyRedis({ appendonly: "no" });
  const { within } = await commandLine();
  const annals = within({ env: { ANNALS_STORE: url } });
  const runs = [
    await annals("remember", "Likes tea"),
    await annals("provision", "--print"),
    await annals("provision"),
    await annals("remember", "Likes tea"),
    await annals("status"),
    await annals("recall", "tea"),
    await annals("audit"),
    await annals("log", "--json"),
  ];
  expect(runs.map(({ code }) => code)).toEqual([1, 2, 0, 0, 0, 0, 0, 0]);
  expect(runs[0].stderr).toContain("annals provision");
  expect(runs[2].stdout).toContain("Set up");
  expect(runs[2].stderr).toContain("appendonly no");
  expect(runs[4].stdout).toContain(`redis://${new URL(url).host}`);
  expect(runs[4].stdout + runs[4].stderr).toContain("appendonly no");
  expect(runs[5].stdout).toContain("Likes tea");
  expect(JSON.stringify(runs)).not.toContain(new URL(url).password);
});
