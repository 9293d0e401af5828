import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { A, sampleAppend } from "../../src/testing/store-samples.ts";
import { toyEmbedder } from "../engine/embedder.ts";
import { chat, eventually, listed, open, range, recalled } from "../engine/support.ts";
import { scriptedSteps } from "../learning/steps.ts";
import { backupOf, KEY } from "../recovery/support.ts";
import { command, dumpOf, keyIn, ownRedis } from "./redis-support.ts";
import { newRedis, storeAt } from "./support/stores.ts";

const ODD = { odd: "\0 \ud800 \\u0000 é 🐝\n" };

async function live(store) {
  const opened = await open(store, { embedder: toyEmbedder(), ...scriptedSteps() });
  const { annals, ana } = opened;
  await ana.observe(chat("c1", ["My home is Oslo.", "Nice.", "My home is Bergen."]));
  await ana.remember("Owns a quokka", { id: "pet" });
  await ana.correct("pet", "Owns a wombat", { id: "pet-2", metadata: ODD });
  await ana.remember("Has a zugzwang", { id: "private" });
  await annals.idle();
  return opened;
}

it("observes, recalls and corrects, and another node honours it at its next read", async () => {
  const url = await newRedis();
  const { annals, ana } = await live(url);
  const other = await open(url, { embedder: toyEmbedder() });
  const memories = (query) => recalled(other.ana, query, { only: "memories" });
  expect((await other.ana.recall("home")).coverage.semantic.complete).toBe(true);
  expect(await memories("home")).toContain("My home is Bergen.");
  expect(await memories("home")).not.toContain("My home is Oslo.");
  expect((await other.ana.get("pet-2")).metadata).toEqual(ODD);
  expect(await memories("wombat")).toContain("Owns a wombat");
  await ana.correct("pet-2", "Owns a numbat");
  expect(await memories("wombat")).not.toContain("Owns a wombat");
  await annals.idle();
  expect((await annals.audit()).problems).toEqual([]);
});

it("holds nothing of what was forgotten in any key, nor in its files once they are rewritten", async () => {
  const { url, folder } = await ownRedis({ rdbcompression: "no" });
  const { ana } = await live(url);
  const dump = async () => JSON.stringify(await dumpOf(url));
  expect(await dump()).toContain("zugzwang");
  await ana.forget("private");
  expect(await dump()).not.toContain("zugzwang");
  expect(await dump()).toContain("wombat");

  const files = () =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1"));
  expect(files().join().includes("zugzwang")).toBe(true);
  await command(url, "BGREWRITEAOF");
  await eventually(() => expect(files().join().includes("zugzwang")).toBe(false));

  await ana.forgetAll();
  expect(await dump()).not.toMatch(/wombat|quokka|bergen/i);
});

it("finds lost segments and edited events in an audit, and a rebuild mends the first", async () => {
  const url = await newRedis();
  const { annals } = await live(url);
  const codes = async () => (await annals.audit()).problems.map(({ code }) => code);
  const dump = await dumpOf(url);
  const keysOf = (kind) => Object.keys(dump).filter((key) => key.startsWith(keyIn(url, kind)));
  await command(url, "DEL", ...keysOf("blobs:"));
  expect(await codes()).not.toEqual([]);
  await annals.rebuild();
  expect(await codes()).toEqual([]);

  const [bodies] = keysOf("bodies:");
  const [seq, body] = Object.entries(dump[bodies]).find(([, text]) =>
    String(text).includes("wombat"),
  );
  await command(url, "HSET", bodies, seq, String(body).replace("wombat", "walrus"));
  expect(await codes()).toContain("body_altered");
});

it("restores a backup onto a scope that has events of its own", async () => {
  const from = await live(":memory:");
  const url = await newRedis();
  const { annals, ana } = await open(url, { embedder: toyEmbedder() });
  await ana.remember("Likes tea");
  await annals.restore(await backupOf(from.annals), KEY);
  await annals.idle();
  expect(new Set(await listed(ana))).toEqual(new Set([...(await listed(from.ana)), "Likes tea"]));
  expect((await annals.audit()).problems).toEqual([]);
  expect(Object.keys(await dumpOf(url)).join()).not.toContain("~");
});

it("appends in one request, and runs as many commands among 500 streams as among 2", async () => {
  const { url } = await ownRedis();
  const { log } = await storeAt(url);
  const addSettled = async (count, first) => {
    const streams = range(count).map((n) => `${first + n}`.padStart(32, "0"));
    await log.append(streams.map((stream) => sampleAppend(stream, 0, 1)));
    await Promise.all(streams.map((stream) => log.settle(stream, 1, "workers")));
  };
  const callsOf = async (work) => {
    await command(url, "CONFIG", "RESETSTAT");
    await work();
    const stats = (await command(url, "INFO", "commandstats")).matchAll(/_(\S+):calls=(\d+)/g);
    return Object.fromEntries([...stats].map(([, name, calls]) => [name, Number(calls)]));
  };
  const visit = async (after) => {
    await log.append([sampleAppend(A, after, after + 1)]);
    await log.lookUp(A, { tags: ["n:1"] });
    expect(await log.due("workers", { limit: 9 })).toEqual([A]);
    await log.settle(A, after + 1, "workers");
  };
  await addSettled(1, 0);
  await visit(0);
  const amongFew = await callsOf(() => visit(1));
  await addSettled(498, 1);
  expect(await callsOf(() => visit(2))).toEqual(amongFew);
  const calls = await callsOf(() => log.append([sampleAppend(A, 3, 9)]));
  expect([calls["evalsha"], calls["eval"]]).toEqual([1, undefined]);
});
