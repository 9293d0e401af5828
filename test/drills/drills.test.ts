import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { Annals } from "../../src/annals.ts";
import { openAnnals } from "../../src/index.ts";
import { Scope } from "../../src/scope.ts";
import { copyStore, fileOf, withDatabase } from "../../src/testing/drills/files.ts";
import { DRILLS, runDrills } from "../../src/testing/drills/index.ts";
import { commandLine } from "../cli/support.ts";
import { toyEmbedder } from "../engine/embedder.ts";
import { inProject, scratchFolder } from "../files.ts";

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

const failures = ({ results }) =>
  results.flatMap(({ checks }) => checks.filter(({ ok }) => !ok).map(({ claim }) => claim));

/** With another embedder's vectors, and a job that is still pending. */
async function storeInUse() {
  const store = await scratchFolder();
  const annals = await openAnnals({
    store,
    embedder: toyEmbedder(),
    extractor: false,
    judge: false,
  });
  const ana = annals.scope({ user: "ana" });
  await ana.remember("Drives a car");
  await ana.observe({
    conversation: "c",
    messages: [{ role: "user", content: "I live in Oslo." }],
  });
  await annals.idle();
  return { store, annals, ana };
}

async function storeAtRest() {
  const { store, annals } = await storeInUse();
  await annals.close();
  const copy = await scratchFolder();
  await copyStore(store, copy);
  return copy;
}

it("leaves the original byte for byte, and its private scratch folder is removed", async () => {
  const [store, temporary] = [await storeAtRest(), await scratchFolder()];
  const before = readFileSync(fileOf(store));
  vi.stubEnv("TMPDIR", temporary);
  const scratches = () => readdirSync(temporary).filter((name) => name.startsWith("annals"));
  const modes = [];
  const onResult = () => modes.push(statSync(join(temporary, scratches()[0])).mode & 0o777);

  const report = await runDrills({ store, only: ["kill-writes"], seed: 3, onResult });
  expect(failures(report)).toEqual([]);
  expect(report).toMatchObject({ ok: true, seed: 3, results: [{ name: "kill-writes" }] });
  expect(readdirSync(store)).toEqual(["memory.sqlite3"]);
  expect(readFileSync(fileOf(store)).equals(before)).toBe(true);
  expect(modes).toEqual([0o700]);
  expect(scratches()).toEqual([]);
});

it("copies a store that is in use, with what is only in its journal", async () => {
  const { store, annals, ana } = await storeInUse();
  const files = () => ["", "-wal"].map((end) => statSync(fileOf(store) + end).mtimeMs);
  const before = files();
  const replays = vi.spyOn(Scope.prototype, "replay");
  expect(failures(await runDrills({ store, only: ["lost-device"] }))).toEqual([]);
  expect((await replays.mock.results[0].value).memories[0].text).toBe("Drives a car");
  expect(files()).toEqual(before);
  await ana.remember("Still takes writes");
  await annals.close();
});

it("fails on a damaged store, exits with 1 and prints the seed", async () => {
  const store = await storeAtRest();
  await withDatabase(store, (db) =>
    db.exec("UPDATE annals_bodies SET body = replace(body, 'car', 'van')"),
  );
  const { annals } = await commandLine();
  const { code, stdout, stderr } = await annals("drill", "full-disk", "--store", store);
  expect(code).toBe(1);
  expect(stdout).toMatch(/full-disk .*FAIL .*fails its audit/);
  expect(stderr).toContain(`annals drill full-disk --seed ${/^Seed (\d+)/.exec(stdout)[1]}`);
});

it("catches a forget that erases nothing", async () => {
  vi.spyOn(Scope.prototype, "forget").mockResolvedValue({ memories: 1, messages: 0 });
  expect(failures(await runDrills({ only: ["lost-projections"] }))).toEqual([
    "nothing retired or erased is back",
    "erased text is gone from the files",
  ]);
});

it("catches a backup that leaves scopes out", async () => {
  const { value: backup } = Object.getOwnPropertyDescriptor(Annals.prototype, "backup");
  vi.spyOn(Annals.prototype, "backup").mockImplementation(function (options) {
    return backup.call(this, { ...options, scope: { user: "ana" } });
  });
  expect(failures(await runDrills({ only: ["lost-device"] }))).toEqual(
    expect.arrayContaining([
      "every acknowledged write is there",
      "what the store held before is unchanged",
      "the audit passes, against a head saved before",
    ]),
  );
});

it("removes its copies when cancelled", async () => {
  const temporary = await scratchFolder();
  vi.stubEnv("TMPDIR", temporary);
  const stop = new AbortController();
  const only = ["lost-projections", "lost-device"];
  const running = runDrills({ only, signal: stop.signal, onResult: () => stop.abort() });
  await expect(running).rejects.toMatchObject({ code: "cancelled" });
  expect(readdirSync(temporary)).toEqual([]);
});

it("lists the drills, which the manual names too, and refuses what it cannot run", async () => {
  const { annals, json, store } = await commandLine();
  expect(await json("drill", "--list")).toEqual(DRILLS);
  const manual = readFileSync(inProject("docs/drills.md"), "utf8");
  for (const { name } of DRILLS) expect(manual).toContain(`| \`${name}\``);
  expect(await annals("drill", "fire")).toMatchObject({ code: 2, stdout: "" });
  expect((await annals("drill")).stderr).toContain("--generated");
  expect(existsSync(store)).toBe(false);
  await expect(runDrills({ stores: store })).rejects.toMatchObject({ code: "invalid_input" });
});
