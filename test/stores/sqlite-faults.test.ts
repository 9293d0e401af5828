import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Database } from "../../src/adapters/stores/sqlite/database.ts";
import { AnnalsError } from "../../src/index.ts";
import { startChild } from "../engine/children.ts";
import { bytesIn, codeOf, connect, fileOf, listed, open, range } from "../engine/support.ts";
import { recalled, refusal, scratchFolder, seeded, sql } from "../engine/support.ts";

const FACTS = range(40).map((n) => `Fact ${n} about the harbour`);

async function filledStore() {
  const folder = scratchFolder();
  const { annals, ana } = await open(folder);
  await Promise.all(FACTS.map((text, n) => ana.remember(text, { id: `f${n}` })));
  await annals.idle();
  await annals.close();
  return folder;
}

describe("a damaged file", () => {
  it.each([
    ["is not a database", () => Buffer.from("Dear diary. ".repeat(1000))],
    ["is cut in half", (bytes) => bytes.subarray(0, bytes.length / 2)],
    ["is cut inside its header", (bytes) => bytes.subarray(0, 50)],
    ["has lost its first page", (bytes) => Buffer.from(bytes).fill(0, 0, 4096)],
  ])("is refused untouched if it %s", async (_, damage) => {
    const [folder, sound] = [scratchFolder(), readFileSync(fileOf(await filledStore()))];
    writeFileSync(fileOf(folder), damage(sound));

    const { code, message } = await refusal(open(folder));
    expect(code).toBe("store_damaged");
    expect(message).toContain(fileOf(folder));
    expect(readFileSync(fileOf(folder)).equals(damage(sound))).toBe(true);

    writeFileSync(fileOf(folder), sound);
    expect(await listed((await open(folder)).ana)).toEqual(FACTS);
  });

  it.each([
    "DROP TABLE annals_meta",
    "DROP TABLE annals_events",
    "UPDATE annals_meta SET value = 'one'",
    "UPDATE annals_streams SET head = ''",
    "UPDATE annals_streams SET head = 'null'",
    "UPDATE annals_streams SET head = replace(head, 'erasure', 'erasurd')",
  ])("takes no write after %s", async (damage) => {
    const folder = await filledStore();
    await sql(folder, damage);
    expect(await codeOf(open(folder).then(({ ana }) => ana.remember("More")))).toBe(
      "store_damaged",
    );
  });

  it("never serves wrong text or an unexplained error, whichever bit is flipped", async () => {
    const sound = readFileSync(fileOf(await filledStore()));
    const random = seeded(1);
    const outcomes = new Set();
    for (const _ of range(60)) {
      const [folder, bytes] = [scratchFolder(), Buffer.from(sound)];
      let offset;
      do offset = random(bytes.length);
      while (bytes[offset] === 0);
      bytes[offset] ^= 1 << random(8);
      writeFileSync(fileOf(folder), bytes);

      const outcome = await open(folder)
        .then(async ({ annals, ana }) => {
          await using engine = annals;
          const served = [...(await listed(ana)), ...(await recalled(ana, "harbour"))];
          await ana.remember("More");
          await engine.rebuild();
          return served.every((text) => FACTS.includes(text)) ? "sound" : "wrong text";
        })
        .catch((error) =>
          error instanceof AnnalsError ? `${error.code} ${error.message}` : error,
        );
      expect.soft(outcome, `byte ${offset}`).toMatch(/^(sound|store_(damaged|too_new|read_only))/);
      outcomes.add(outcome.split(" ")[0]);
    }
    expect(outcomes).toContain("store_damaged");
  });

  it("names an event whose body was changed, and never serves it", async () => {
    const folder = await filledStore();
    await sql(folder, "UPDATE annals_bodies SET body = replace(body, 'Fact 7 ', 'Lies 7 ')");
    const { annals, ana } = await open(folder);
    const bo = annals.scope({ user: "bo" });
    await bo.remember("Sails");

    for (const read of [() => ana.get("f7"), () => ana.list(), () => annals.rebuild()]) {
      expect(await refusal(read())).toMatchObject({ code: "store_damaged", details: { seq: 9 } });
    }
    expect((await ana.get("f8")).text).toBe(FACTS[8]);
    expect(await recalled(bo, "sails")).toEqual(["Sails"]);

    await sql(folder, "UPDATE annals_bodies SET body = replace(body, 'Lies 7 ', 'Fact 7 ')");
    await annals.rebuild();
    expect(await listed(ana)).toEqual(FACTS);
  });

  it("keeps its indexes through a failed rebuild, and goes on once the damage is forgotten", async () => {
    const folder = await filledStore();
    await sql(folder, "UPDATE annals_bodies SET body = replace(body, 'Fact 7 ', 'Lies 7 ')");
    const { annals, ana } = await open(folder);

    const { details } = await refusal(annals.rebuild());
    expect((await recalled(ana, '"fact 8"'))[0]).toBe(FACTS[8]);
    expect(await ana.forget(details.id)).toEqual({ memories: 1, messages: 0 });

    await annals.rebuild();
    expect(await listed(ana)).toEqual(FACTS.toSpliced(7, 1));
    expect(bytesIn(folder)).not.toMatch(/lies 7/i);
  });

  async function withDamagedKeys() {
    const folder = await filledStore();
    await sql(folder, `UPDATE annals_bodies SET body = replace(body, '"ana"', '"anna"')`);
    return { folder, ...(await open(folder)) };
  }

  it("in a scope's keys holds up the erasure of no other scope", async () => {
    const { annals, folder } = await withDamagedKeys();
    for (const n of range(8)) await annals.scope({ user: "bo", boat: `${n}` }).remember("Sails");
    const { code, message, details } = await refusal(annals.forgetScopes({ user: "bo" }));
    expect(code).toBe("store_damaged");
    expect(message).toContain(details.stream);
    expect(bytesIn(folder)).not.toContain("Sails");
    expect(await annals.forgetScopes({ user: "ana" })).toEqual({ memories: 40, messages: 0 });
    expect(await annals.scopes()).toEqual({ items: [] });
  });

  it("in a scope's keys leaves the scope named once it is forgotten", async () => {
    const { annals, ana } = await withDamagedKeys();
    await ana.forget((await refusal(annals.scopes())).details.id);
    expect(await annals.scopes()).toEqual({ items: [{ user: "ana" }] });
    expect((await annals.audit()).problems).toEqual([]);
    expect(await annals.forgetScopes({ user: "ana" })).toEqual({ memories: 40, messages: 0 });
  });

  it("can be forgotten whole", async () => {
    const folder = await filledStore();
    await sql(folder, "UPDATE annals_bodies SET body = replace(body, 'Fact', 'Lies')");
    const { ana } = await open(folder);
    expect(await ana.forgetAll()).toEqual({ memories: 40, messages: 0 });
    expect(bytesIn(folder)).not.toContain("harbour");
  });
});

describe("a path that cannot be a store", () => {
  it.each([
    ["itself", []],
    ["above it", ["store"]],
  ])("has a file in the way: %s", async (_, below) => {
    const file = join(scratchFolder(), "notes.txt");
    writeFileSync(file, "mine");
    const { code, message } = await refusal(open(join(file, ...below)));
    expect(code).toBe("store_unavailable");
    expect(message).toContain("A store is a folder");
    expect(readFileSync(file, "utf8")).toBe("mine");

    rmSync(file);
    expect((await (await open(join(file, ...below))).ana.remember("Sails")).text).toBe("Sails");
  });

  it("has a folder where the database belongs", async () => {
    const folder = scratchFolder();
    mkdirSync(fileOf(folder));
    const { code, message } = await refusal(open(folder));
    expect(code).toBe("store_unavailable");
    expect(message).toContain(fileOf(folder));
  });

  it("is an address, whose password is not repeated", async () => {
    const { code, message } = await refusal(open("nosuch://ana:hunter2@store.invalid"));
    expect(code).toBe("invalid_input");
    expect(message).not.toContain("hunter2");
  });
});

it("refuses a read-only store, and works once it may be written", async () => {
  const folder = await filledStore();
  chmodSync(fileOf(folder), 0o444);
  chmodSync(folder, 0o555);
  const child = startChild("openWithoutRights", [folder, scratchFolder()]);
  const exit = await child.ended;
  chmodSync(folder, 0o700);
  chmodSync(fileOf(folder), 0o600);
  expect(exit).toBe(0);
  expect(child.said).toMatchObject([{ name: "AnnalsError", code: "store_read_only" }]);

  const { ana } = await open(folder);
  await ana.remember("More");
  expect(await listed(ana)).toEqual([...FACTS, "More"]);
});

describe("a full disk", () => {
  it("refuses writes whole, still reads, and carries on when there is room", async () => {
    const folder = await filledStore();
    const opening = vi.spyOn(Database, "open");
    onTestFinished(() => opening.mockRestore());
    const { annals, ana } = await open(folder);
    const database = await opening.mock.results.at(-1).value;
    database.exec("PRAGMA max_page_count = 1");

    const long = `Long ${"story ".repeat(2500)}`.trim();
    const { code, message } = await refusal(ana.remember(long, { id: "long" }));
    expect(code).toBe("store_full");
    expect(message).toContain("Free some space");
    expect(await listed(ana)).toEqual(FACTS);
    expect(await recalled(ana, "harbour")).toHaveLength(10);

    database.exec("PRAGMA max_page_count = 100000");
    await ana.remember(long, { id: "long" });
    await annals.idle();
    expect(await listed(ana)).toEqual([...FACTS, long]);
    expect(await sql(folder, "PRAGMA integrity_check")).toEqual([{ integrity_check: "ok" }]);
  });

  it("loses no acknowledged write when the system refuses to grow a file", async () => {
    const folder = scratchFolder();
    const child = startChild("fillTheFile", [folder], { maxFileBlocks: 2000 });
    expect(await child.ended).toBe(0);
    const [error, ...ids] = child.said.toReversed();
    expect(error).toMatchObject({ name: "AnnalsError", message: expect.stringContaining("room") });

    const { ana } = await open(folder);
    expect(ids.length).toBeGreaterThan(0);
    expect((await ana.list({ limit: 1000 })).items.map(({ id }) => id)).toEqual(ids);
    expect((await ana.remember("More")).text).toBe("More");
  });
});

it("says so when a reader keeps erased text in the journal, and finishes later", async () => {
  const folder = scratchFolder();
  const { annals, ana } = await open(folder);
  const { id } = await ana.remember("Keeps a quokka");
  const reader = await connect(folder);
  reader.exec("BEGIN");
  reader.all("SELECT * FROM annals_bodies");

  const { code, message } = await refusal(ana.forget(id));
  expect(code).toBe("store_busy");
  expect(message).toContain("copies of its text may remain");
  expect(await recalled(ana, "quokka")).toEqual([]);

  reader.exec("COMMIT");
  await annals.idle();
  expect(bytesIn(folder)).not.toContain("quokka");
});

it("finishes, when asked again, forgetting scopes that a reader held up", async () => {
  const folder = scratchFolder();
  const { annals, ana } = await open(folder);
  await ana.remember("Keeps a quokka");
  const reader = await connect(folder);
  reader.exec("BEGIN");
  reader.all("SELECT * FROM annals_bodies");
  expect((await refusal(annals.forgetScopes({ user: "ana" }))).code).toBe("store_busy");

  reader.exec("COMMIT");
  await annals.forgetScopes({ user: "ana" });
  expect(bytesIn(folder)).not.toContain("quokka");
});
