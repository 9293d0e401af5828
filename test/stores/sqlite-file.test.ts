import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { Database } from "../../src/adapters/stores/sqlite/database.ts";
import { FORMAT_VERSION } from "../../src/adapters/stores/sqlite/schema.ts";
import { codeOf, connect, fileOf, listed, open, range } from "../engine/support.ts";
import { refusal, scratchFolder, sql } from "../engine/support.ts";

const modeOf = (path) => (statSync(path).mode & 0o777).toString(8);
const modesIn = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, modeOf(join(folder, name))]));
const PRIVATE = {
  "memory.sqlite3": "600",
  "memory.sqlite3-shm": "600",
  "memory.sqlite3-wal": "600",
};
const MAKE_NEWER = `UPDATE annals_meta SET value = '${FORMAT_VERSION + 1}'`;

it("writes ahead, syncs fully and zeroes what it deletes", async () => {
  const opening = vi.spyOn(Database, "open");
  onTestFinished(() => opening.mockRestore());
  await open(scratchFolder());
  const database = await opening.mock.results[0].value;
  const pragmas = ["journal_mode", "synchronous", "secure_delete"];
  expect(pragmas.flatMap((name) => database.column(`PRAGMA ${name}`))).toEqual(["wal", 2, 1]);
});

it("keeps its folders and files private to the user", async () => {
  const parent = join(scratchFolder(), "new");
  const folder = join(parent, "store");
  await (await open(folder)).ana.remember("Lives in Bergen");
  expect([modeOf(parent), modeOf(folder)]).toEqual(["700", "700"]);
  expect(modesIn(folder)).toEqual(PRIVATE);
});

it("is created once when several engines open it together", async () => {
  const folder = join(scratchFolder(), "store");
  await Promise.all(range(4).map(async (n) => (await open(folder)).ana.remember(`Fact ${n}`)));
  expect(await listed((await open(folder)).ana)).toHaveLength(4);
});

it("refuses a newer format, and leaves its bytes as they are", async () => {
  const [original, folder] = [scratchFolder(), scratchFolder()];
  const { annals } = await open(original);
  await sql(original, MAKE_NEWER);
  await annals.close();
  const before = readFileSync(fileOf(original));
  writeFileSync(fileOf(folder), before);

  const { code, message } = await refusal(open(folder));
  expect(code).toBe("store_too_new");
  expect(message).toContain("Upgrade Annals");
  expect(readFileSync(fileOf(folder)).equals(before)).toBe(true);
});

it("stops writing when a newer Annals migrates the file under it", async () => {
  const folder = scratchFolder();
  const { ana } = await open(folder);
  await sql(folder, MAKE_NEWER);
  expect(await codeOf(ana.remember("Lives in Bergen"))).toBe("store_too_new");
  expect(await sql(folder, "SELECT * FROM annals_events")).toEqual([]);
});

it("shares a file that holds AgentPM's memory_meta, and makes all of it private", async () => {
  const folder = scratchFolder();
  const theirs = await connect(folder);
  theirs.exec(`PRAGMA journal_mode = WAL; PRAGMA user_version = 7;
    CREATE TABLE memory_meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    INSERT INTO memory_meta VALUES ('schema_version', '2')`);
  for (const name of readdirSync(folder)) chmodSync(join(folder, name), 0o644);

  const { annals, ana } = await open(folder);
  await ana.remember("Lives in Bergen");
  await annals.rebuild();
  expect(await listed(ana)).toEqual(["Lives in Bergen"]);
  expect(modesIn(folder)).toEqual(PRIVATE);
  expect(theirs.all("SELECT * FROM memory_meta")).toEqual([{ key: "schema_version", value: "2" }]);
  expect(theirs.column("PRAGMA user_version")).toEqual([7]);
});
