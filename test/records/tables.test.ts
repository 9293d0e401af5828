import { copyFileSync, readFileSync, statSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Database } from "../../src/adapters/stores/sqlite/database.ts";
import { fileOf, range, refusal, scratchFolder } from "../engine/support.ts";
import { day, openDesk, to } from "./support.ts";
import { ANA, at, bytesIn, CHAT, harnessFile, hash } from "./tables-support.ts";
import { problemsOf, sharedDesk } from "./tables-support.ts";

const SECRET = { passphrase: "correct horse" };

const layoutOf = ({ database }) =>
  [
    "SELECT m.name AS owner, p.* FROM sqlite_master m, pragma_table_info(m.name) p",
    "SELECT m.name AS owner, p.* FROM sqlite_master m, pragma_foreign_key_list(m.name) p",
    "SELECT m.name AS owner, p.* FROM sqlite_master m, pragma_index_info(m.name) p",
    `SELECT p.name AS owner, p."unique", p.partial FROM sqlite_master m, pragma_index_list(m.name) p`,
  ].map((query) => database.all(`${query} WHERE m.tbl_name LIKE 'memory%' ORDER BY 1, 2, 3`));

describe("the schema", () => {
  it("is AgentPM's version 2, in a new store and in one migrated from 0 or 1", async () => {
    const expected = layoutOf((await harnessFile(2)).harness);
    const stores = [await sharedDesk(), await harnessFile(0), await harnessFile(1)];
    for (const { folder, harness } of stores) {
      await openDesk(folder);
      expect(harness.rows("memory_meta")).toEqual([{ key: "schema_version", value: "2" }]);
      expect(layoutOf(harness)).toEqual(expected);
    }
  });

  it.each(["DELETE", "WAL"])("is refused untouched if newer, in %s mode", async (mode) => {
    const { folder: original, harness } = await harnessFile(3);
    harness.database.exec(`PRAGMA journal_mode = ${mode}`);
    harness.record("notes", "n1", "from the future");
    // A copy has no connection open, as after a crash.
    const file = fileOf(scratchFolder());
    const suffixes = mode === "WAL" ? ["", "-wal"] : [""];
    for (const suffix of suffixes) copyFileSync(fileOf(original) + suffix, file + suffix);
    const state = () =>
      suffixes.map((suffix) => [hash(readFileSync(file + suffix)), statSync(file + suffix).mode]);
    const before = state();
    expect((await refusal(openDesk(`${file}/..`))).code).toBe("store_too_new");
    expect(state()).toEqual(before);
  });
});

describe("the tables", () => {
  it("hold each write before it resolves", async () => {
    const { annals, memory, create, harness } = await sharedDesk();
    const { content: _, provenance: __, ...turn } = await create("turns", "hello");
    expect(harness.rows()).toEqual([
      { ...turn, content_json: '{"text":"hello"}', provenance_json: "{}" },
    ]);
    const request = to("turns", { operation: "digest" });
    const state = { trigger_type: "capacity", armed: true, last_failure: { code: "x" } };
    await memory.storeOperationState(request, { ...request, ...state, updated_at: day(1) });
    await memory.write(to("turns", { operation: "delete", record_id: turn.id }));
    const scope_hash = hash(JSON.stringify(CHAT));
    expect(harness.rows()).toEqual([]);
    expect(harness.rows("memory_sequence_state")).toMatchObject([{ scope_hash, next_ordinal: 1 }]);
    expect(harness.rows("memory_operation_state")).toMatchObject([
      { scope_hash, armed: 1, last_failure_json: '{"code":"x"}', updated_at: at(1) },
    ]);
    expect(await problemsOf(annals)).toEqual([]);
  });

  it("are reached only by key in a write, whatever else the scope and the store hold", async () => {
    const { memory, create, harness } = await sharedDesk();
    await create("card", "first");
    const spies = [vi.spyOn(Database.prototype, "all"), vi.spyOn(Database.prototype, "run")];
    onTestFinished(() => spies.forEach((spy) => spy.mockRestore()));
    const { id } = await create("notes", "one");
    await memory.write(to("card", { operation: "upsert", content: { text: "second" } }));
    await memory.write(to("notes", { operation: "delete", record_id: id }));

    const steps = spies
      .flatMap((spy) => spy.mock.calls.map((call) => [...call]))
      .flatMap(([sql, ...values]) =>
        harness.database.all(`EXPLAIN QUERY PLAN ${String(sql)}`, ...values),
      )
      .map(({ detail }) => detail);
    const ofRecords = steps.filter((step) => /memory_(records|vectors)|record_marks/.test(step));
    const byKey = /\b(id|record_id|alias)=\?|document_current/;
    expect(ofRecords.length).toBeGreaterThan(0);
    expect(ofRecords.filter((step) => !byKey.test(step))).toEqual([]);
    expect(steps.filter((step) => /^SCAN (?!.*VIRTUAL TABLE|CONSTANT)/.test(step))).toEqual([]);
  });

  it("follow expiry in a scope that no one visits", async () => {
    const { create, texts, harness } = await sharedDesk();
    await create("notes", "fleeting");
    await create("card", "kept");
    await texts("notes", { scope: { user: "bo" }, now: day(9) });
    expect(harness.rows()).toMatchObject([{ space: "card", archived_at: at(9) }]);
  });

  it("follow a restore, and a repair", async () => {
    const [here, there] = [await sharedDesk(), await sharedDesk()];
    const backup = () => buffer(here.annals.backup({ ...SECRET, workFactor: 10 }));
    const { id } = await here.create("notes", "one");
    await there.annals.restore(await backup(), SECRET);
    await here.memory.write(to("notes", { operation: "delete", record_id: id }));
    await here.create("notes", "two");
    await there.annals.restore(await backup(), SECRET);
    expect(there.harness.rows()).toEqual(here.harness.rows());

    there.harness.record("notes", "n9", "theirs");
    expect((await there.annals.repair(await backup(), SECRET)).repaired).toEqual([]);
    there.harness.database.exec("UPDATE annals_bodies SET body = replace(body, 'two', 'owt')");
    const { repaired, problems } = await there.annals.repair(await backup(), SECRET);
    expect([repaired.length, there.harness.texts()]).toEqual([1, ["theirs", "two"]]);
    expect(problems).toMatchObject([{ code: "tables_differ" }]);
  });

  it("are made again from the log when they are missing, at a rebuild and on open", async () => {
    const { folder, annals, create, harness } = await sharedDesk();
    await create("turns", "hello");
    const contents = () => [harness.rows(), harness.rows("memory_sequence_state")];
    const before = contents();
    for (const mend of [() => annals.rebuild(), () => openDesk(folder)]) {
      harness.database.exec("DROP TABLE memory_records; DROP TABLE memory_sequence_state");
      await mend();
      expect(contents()).toEqual(before);
    }
    expect(await problemsOf(annals)).toEqual([]);
  });

  it.each([
    "UPDATE annals_alarms SET at = at + 1",
    "DELETE FROM annals_alarms",
    "UPDATE annals_blobs SET bytes = zeroblob(40) WHERE name = 'shelves'",
  ])("have their shelves and alarms audited: %s", async (damage) => {
    const { annals, create, harness } = await sharedDesk();
    await create("notes", "one");
    harness.database.exec(damage);
    expect((await annals.audit()).problems).toMatchObject([{ code: "projection_altered" }]);
    await annals.rebuild();
    expect(await problemsOf(annals)).toEqual([]);
  });
});

/** Two people's rows, mixed, grown and shrunk by a program that zeroes nothing. */
async function churnedFile(count) {
  const { folder, harness } = await harnessFile();
  harness.database.exec("PRAGMA secure_delete = OFF; BEGIN");
  for (const round of [1, 3, 2]) {
    for (const n of range(count)) {
      const user = n % 2 ? "ana" : "bo";
      const text = `${user}-secret-${n}. `.repeat(1 + ((n * round) % 23));
      harness.record("notes", `n${n}`, text, {}, { user });
    }
  }
  harness.database.exec("COMMIT");
  return { folder, harness, ...(await openDesk(folder)) };
}

describe("erasure", () => {
  it("leaves no byte of a forgotten scope, in a large file and without a checkpoint", async () => {
    const { folder, annals, harness } = await churnedFile(800);
    expect(bytesIn(folder).length).toBeGreaterThan(2 ** 20);
    harness.record("notes", "late", "ana-secret, never adopted");
    harness.database.exec("DELETE FROM annals_checkpoints");
    await annals.scope(ANA).forgetAll();
    expect(bytesIn(folder).match(/ana-secret|"ana"/)?.[0]).toBeUndefined();
    expect(harness.rows()).toHaveLength(400);
    expect(await problemsOf(annals)).toEqual([]);
  });

  it("leaves no byte of a deleted record in a small file", async () => {
    const { folder, memory } = await churnedFile(100);
    for (const n of [7, 21, 55]) {
      await memory.write(to("notes", { operation: "delete", record_id: `n${n}` }));
      expect(bytesIn(folder).includes(`secret-${n}.`)).toBe(false);
    }
  });

  it("takes a forgotten scope's sequence row, which comes back with its next write", async () => {
    const { annals, create, harness } = await sharedDesk();
    await create("turns", "hello");
    await annals.forgetScopes({ user: "ana" });
    expect([harness.rows(), harness.rows("memory_sequence_state")]).toEqual([[], []]);
    await create("turns", "again");
    harness.record("turns", "t9", "theirs", { ordinal: 9 });
    await refusal(annals.rebuild());
    expect(harness.texts()).toEqual(["again", "theirs"]);
    expect(harness.rows("memory_sequence_state")).toMatchObject([{ next_ordinal: 2 }]);
  });
});
