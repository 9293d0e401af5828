import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { openUnmanaged } from "../api/support.ts";
import { commandLine, inProject } from "../cli/support.ts";
import { toyEmbedder } from "../engine/embedder.ts";
import { chat, codeOf, eventually, listed, open, range } from "../engine/support.ts";
import { recalled, refusal, scratchFolder } from "../engine/support.ts";
import { expectSound } from "../recovery/support.ts";
import { sharedFolder } from "./support/pglite.ts";

const urlOf = (folder) => `pglite://${folder}`;

const template = sharedFolder();
beforeAll(async () => {
  // What a kill during the first open leaves.
  fs.writeFileSync(join(template, "pglite.lock"), "");
  fs.mkdirSync(join(template, "pgdata.new"));
  fs.writeFileSync(join(template, "pgdata.new", "PG_VERSION"), "19\n");
  await (await openUnmanaged({ store: urlOf(template) })).close();
});

function emptyStore() {
  const folder = scratchFolder();
  fs.cpSync(template, folder, { recursive: true });
  return { folder, url: urlOf(folder) };
}

/** Not the lock, which this process would lose by closing its file. */
const filesWith = (folder, text) =>
  fs
    .readdirSync(join(folder, "pgdata"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((path) => fs.readFileSync(path).includes(text));

function spyOnFsync() {
  const spy = vi.spyOn(fs, "fsyncSync");
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
  return spy;
}

it("finishes a creation that was cut short", () => {
  expect(fs.readdirSync(template).toSorted()).toEqual(["pgdata", "pglite.lock"]);
});

it("refuses a second opener, by any path, until the first closes", async () => {
  const { folder, url } = emptyStore();
  const alias = join(scratchFolder(), "alias");
  fs.symlinkSync(folder, alias, "junction");
  const first = await open(url);
  for (const other of [url, urlOf(alias)]) {
    const { code, message } = await refusal(open(other));
    expect([code, message]).toEqual(["store_busy", expect.stringContaining("one opener")]);
  }
  await first.ana.remember("Likes tea");
  await first.annals.close();
  expect(await listed((await open(url)).ana)).toEqual(["Likes tea"]);
});

it("keeps out another process, and loses nothing when its owner is killed", async () => {
  const { folder, url } = emptyStore();
  const writer = inProject("test/servers/support/pglite-writer.ts");
  const child = spawn(process.execPath, ["--import", "tsx", writer, url], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(child, "close");
  onTestFinished(() => void child.kill("SIGKILL"));
  const acknowledged = [];
  createInterface({ input: child.stdout }).on("line", (id) => acknowledged.push(id));
  await eventually(() => expect(acknowledged.length).toBeGreaterThan(20));
  expect(await codeOf(open(url))).toBe("store_busy");
  child.kill("SIGKILL");
  await ended;

  expect(filesWith(folder, "zanzibar")).toEqual([]);
  const { annals, ana } = await open(url);
  const texts = await listed(ana);
  expect(texts.length - acknowledged.length).toBeOneOf([0, 1]);
  expect(texts).toEqual(range(texts.length).map((n) => `Fact ${n}`));
  await annals.idle();
  await expectSound(annals);
});

it("syncs a write before it resolves, and fails one that cannot be synced", async () => {
  const { annals, ana } = await open(emptyStore().url);
  await ana.remember("Likes tea");
  await annals.idle();
  const fsync = spyOnFsync();
  await ana.remember("Likes figs");
  expect(fsync).toHaveBeenCalled();

  await annals.idle();
  fsync.mockImplementation(() => {
    throw Object.assign(new Error("i/o error"), { code: "EIO" });
  });
  const failure = await refusal(ana.remember("Likes plums", { id: "plums" }));
  expect([failure.code, failure.message]).toEqual([
    "store_unavailable",
    expect.stringContaining("fsync"),
  ]);
  fsync.mockReset();
  await ana.remember("Likes plums", { id: "plums" });
  expect(await listed(ana)).toEqual(["Likes tea", "Likes figs", "Likes plums"]);
  await expectSound(annals);
  expect(process.exitCode).toBeUndefined();
});

it("has forgotten text in no file once forget resolves", async () => {
  const { folder, url } = emptyStore();
  const { annals, ana } = await open(url, { embedder: toyEmbedder() });
  // Too long for a row, and too random to be compressed.
  const long = range(300).map(() => `${randomBytes(24).toString("base64")} quokka`);
  await ana.remember("Likes tea");
  const { id } = await ana.remember("Has a zanzibar secret");
  await ana.observe(chat("c1", [long.join(" ")]));
  await ana.remember("Likes figs");
  await annals.idle();
  for (const word of ["zanzibar", "quokka"]) expect(filesWith(folder, word)).not.toEqual([]);

  await ana.forget(id);
  expect(filesWith(folder, "zanzibar")).toEqual([]);
  await ana.forgetConversation("c1");
  expect(filesWith(folder, "quokka")).toEqual([]);
  await annals.close();
  expect([...filesWith(folder, "zanzibar"), ...filesWith(folder, "quokka")]).toEqual([]);

  const again = await open(url, { embedder: toyEmbedder() });
  expect(await recalled(again.ana, "figs", { limit: 1 })).toEqual(["Likes figs"]);
  await expectSound(again.annals);
});

it("keeps no scrap of forgotten text between the rows that take its place", async () => {
  const { folder, url } = emptyStore();
  const { annals, ana } = await open(url);
  const lines = (text) => range(60).map((n) => text.repeat(200 + n));
  await ana.observe(chat("c1", lines("~^")));
  await ana.observe(chat("c2", ["Stays"]));
  await ana.forgetConversation("c1");
  await ana.observe(chat("c3", lines("a")));
  await annals.close();
  expect(filesWith(folder, "~^~^").filter((path) => !path.includes("pg_wal"))).toEqual([]);
});

it("answers SQL, and outlives queries that are wrong or too deep", async () => {
  const { annals, ana } = await open(emptyStore().url);
  await ana.remember("Likes tea");
  for (const query of [
    "DELETE FROM events",
    "SELECT 1; DELETE FROM events",
    "SELECT 1 / 0",
    `SELECT ${"1 + ".repeat(20_000)}1`,
  ]) {
    expect(await codeOf(annals.sql(query)), query.slice(0, 30)).toBe("invalid_input");
  }
  await ana.remember("Likes figs");
  expect(await annals.sql("SELECT count(*) FROM memories WHERE text LIKE $1", ["Likes%"])).toEqual([
    { count: 2 },
  ]);
});

describe("a folder that cannot be used", () => {
  it("is refused if it is unnamed, a file, or holds other things", async () => {
    const folder = scratchFolder();
    fs.writeFileSync(join(folder, "notes.txt"), "");
    expect((await refusal(open("pglite://"))).message).toContain("Name a folder");
    expect((await refusal(open(urlOf(folder)))).message).toContain("notes.txt");
    expect((await refusal(open(urlOf(join(folder, "notes.txt"))))).message).toContain("notes.txt");
    expect(fs.readdirSync(folder)).toEqual(["notes.txt"]);
  });

  it("is left as it is, and unlocked, if it is newer or damaged", async () => {
    const { folder, url } = emptyStore();
    const [version, control] = ["PG_VERSION", "global/pg_control"].map((file) =>
      join(folder, "pgdata", file),
    );
    fs.writeFileSync(version, "99\n");
    expect(await codeOf(open(url))).toBe("store_too_new");
    fs.rmSync(version);
    expect(await codeOf(open(url))).toBe("store_damaged");
    fs.copyFileSync(join(template, "pgdata", "PG_VERSION"), version);
    const sound = fs.readFileSync(control);
    fs.writeFileSync(control, Buffer.alloc(sound.length, 1));
    expect((await refusal(open(url))).message).toContain("could not start");
    fs.writeFileSync(control, sound);
    await expectSound((await open(url)).annals);
  });
});

it("serves the command line, which creates no store to read it", async () => {
  const { json, annals } = await commandLine();
  const { folder, url } = emptyStore();
  await json("--store", url, "remember", "I live in Bergen");
  expect((await json("--store", url, "recall", "Bergen")).hits).toMatchObject([
    { text: "I live in Bergen" },
  ]);
  const absent = join(folder, "absent");
  const { code, stderr } = await annals("--store", urlOf(absent), "recall", "Bergen");
  expect([code, stderr]).toEqual([1, expect.stringContaining("There is no store")]);
  expect(fs.existsSync(absent)).toBe(false);
});
