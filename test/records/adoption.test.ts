import { text as textOf } from "node:stream/consumers";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { openSqliteStore } from "../../src/adapters/stores/sqlite/index.ts";
import { adoptRecords } from "../../src/agentpm/adoption.ts";
import { faultyStore } from "../../src/testing/faulty-store.ts";
import { codeOf, refusal, scratchFolder } from "../engine/support.ts";
import { day, openDesk, to } from "./support.ts";
import { ANA, at, CHAT, harnessFile, harnessIn, problemsOf, sharedDesk } from "./tables-support.ts";

const TABLES = ["memory_records", "memory_sequence_state", "memory_operation_state"];
const NOTHING = { added: 0, changed: 0, deleted: 0, clashes: 0, restored: 0, problems: [] };
const STATE = { operation: "digest", trigger_type: "capacity", armed: 0, last_observed_value: 3 };

const update = (memory, record_id, text, n = 1, space = "notes") =>
  memory.write(to(space, { operation: "update", record_id, content: { text }, now: day(n) }));

async function filledFile(version) {
  const { folder, harness } = await harnessFile(version);
  harness.record("card", "c0", "old", { archived_at: at(1) });
  harness.record("card", "c1", "", {
    content_json: '{"n":1.0,"text":"current"}',
    created_at: "2025-12-31T23:59:59.123456789+00:00",
  });
  harness.record("notes", "n1", "expired", { expires_at: "2020-01-01T00:00:00+00:00" });
  harness.record("notes", "x1", "not installed", { package: "@other/thing" });
  harness.record("turns", "t1", "hello", { ordinal: 4 });
  harness.next(7);
  harness.insert(
    "memory_sequence_state",
    { space: "turns", next_ordinal: 2 },
    { chat: "c2", user: "ana" },
  );
  harness.insert("memory_operation_state", { ...STATE, watermark_json: '{"n":2.50}' }, CHAT);
  return { folder, harness };
}

describe("a file that the Harness wrote", () => {
  it.each([1, 2])("is adopted on open, exactly as it is, from version %i", async (version) => {
    const { folder, harness } = await filledFile(version);
    const before = TABLES.map(harness.rows);
    const { annals, memory, create, texts } = await openDesk(folder);
    expect(TABLES.map(harness.rows)).toMatchObject(before);
    expect(await problemsOf(annals)).toEqual([]);

    harness.database.exec("DROP TABLE memory_records; DROP TABLE memory_operation_state");
    await annals.rebuild();
    expect(TABLES.map(harness.rows)).toMatchObject(before);
    expect([await texts("card"), await texts("notes")]).toEqual([["current"], []]);
    expect((await create("turns", "next")).ordinal).toBe(7);
    expect((await create("turns", "next", { scope: { ...CHAT, chat: "c2" } })).ordinal).toBe(2);
    expect((await memory.loadOperationState(to("turns", STATE))).state).toMatchObject({
      armed: false,
      last_observed_value: 3,
    });
  });

  it("is adopted once, by two openers at once and after a crash on the way", async () => {
    for (const fault of [
      undefined,
      ...[0, 1, 2, 5].map((after) => ({ after, lands: after !== 1 })),
    ]) {
      const { folder, harness } = await filledFile(2);
      const before = harness.rows();
      if (fault) {
        const store = faultyStore(await openSqliteStore(folder));
        store.inject({ ...fault, methods: ["append", "commit"], lasts: true });
        await openDesk(store).catch(() => undefined);
      }
      const [{ annals }] = await Promise.all([openDesk(folder), openDesk(folder)]);
      expect((await textOf(annals.log())).match(/record\.written/g)).toHaveLength(5);
      expect([harness.rows(), await problemsOf(annals)]).toEqual([before, []]);
    }
  });

  it.each([
    [{ content_json: "{private" }, "content_json is not JSON"],
    [{ scope_hash: "sha256:00" }, "scope_hash is not the hash"],
    [{ scope_json: '{"user":"bo"}' }, "scope_hash is not the hash"],
    [{ expires_at: "tomorrow" }, "expires_at is not an RFC 3339 time"],
    [{ ordinal: 2n ** 62n }, "ordinal is not a whole number"],
  ])("keeps and names a row that cannot be adopted: %o", async (cells, fault) => {
    const { folder, harness } = await harnessFile();
    harness.record("notes", "good", "fine");
    harness.record("notes", "bad", "private", cells);
    const ids = () => harness.database.column("SELECT id FROM memory_records ORDER BY id");
    const { annals, texts } = await openDesk(folder);
    const [problem, ...rest] = await problemsOf(annals);
    expect(problem).toMatch(/"bad" in the space "notes" of @acme\/desk@1.0.0/);
    expect([problem.includes(fault), problem.includes("private"), rest]).toEqual([true, false, []]);
    expect((await adoptRecords(annals)).problems).toMatchObject([{ message: problem }]);
    expect([await texts("notes"), ids()]).toEqual([["fine"], ["bad", "good"]]);
    await adoptRecords(annals, { discard: true });
    expect([ids(), await problemsOf(annals)]).toEqual([["good"], []]);
  });
});

async function withDifferences() {
  const desk = await sharedDesk();
  const { create, harness } = desk;
  const [edited, removed] = [await create("notes", "before"), await create("notes", "doomed")];
  harness.edit(edited.id, "edited");
  harness.remove(removed.id);
  harness.record("notes", "new", "inserted");
  harness.record("notes", "far", "elsewhere", {}, { user: "bo" });
  return { ...desk, ids: [edited.id, removed.id, "new", "far"] };
}

describe("later differences", () => {
  it("are audit problems until they are adopted, deletions as erasures", async () => {
    const { folder, annals, create, texts, ids } = await withDifferences();
    await openDesk(folder);
    await create("notes", "ours");
    const problems = await problemsOf(annals);
    expect(ids.map((id) => problems.filter((each) => each.includes(`"${id}"`)).length)).toEqual([
      1, 1, 1, 1,
    ]);
    expect(problems.join()).not.toMatch(/edited|doomed|inserted|elsewhere/);
    expect((await annals.audit({ scope: ANA })).problems).toHaveLength(3);

    expect(await adoptRecords(annals)).toEqual({ ...NOTHING, added: 2, changed: 1, deleted: 1 });
    expect(new Set(await texts("notes"))).toEqual(new Set(["edited", "inserted", "ours"]));
    expect(await texts("notes", { scope: { user: "bo" } })).toEqual(["elsewhere"]);
    expect(await textOf(annals.log())).not.toContain("doomed");
    expect([await problemsOf(annals), await adoptRecords(annals)]).toEqual([[], NOTHING]);
  });

  it("are undone by discard, and by no misspelling of it", async () => {
    const { annals, harness } = await withDifferences();
    expect(await codeOf(adoptRecords(annals, { discrad: true }))).toBe("invalid_input");
    expect(await adoptRecords(annals, { discard: true })).toEqual({ ...NOTHING, restored: 4 });
    expect([harness.texts(), await problemsOf(annals)]).toEqual([["before", "doomed"], []]);
  });

  it.each([
    "SELECT 1",
    "DELETE FROM annals_checkpoints",
    "UPDATE annals_checkpoints SET checkpoint = 'foreign'",
    "DROP TABLE annals_record_marks",
  ])("outlast a reopening, a write and a rebuild: %s", async (damage) => {
    const { folder, annals: first, harness } = await withDifferences();
    await first.close();
    harness.database.exec(damage);
    const { annals, create } = await openDesk(folder);
    await create("notes", "ours");
    const { message, details } = await refusal(annals.rebuild());
    expect([message.includes("annals memory adopt"), details]).toEqual([true, { differences: 4 }]);
    expect(harness.texts()).toEqual(["edited", "elsewhere", "inserted", "ours"]);
  });

  it("are not found in tables that are merely behind", async () => {
    const folder = scratchFolder();
    const store = faultyStore(await openSqliteStore(folder));
    const { annals, memory, create, texts } = await openDesk(store);
    const [harness, { id }] = [await harnessIn(folder), await create("notes", "old")];
    store.inject({ methods: ["commit"], lasts: true });
    await update(memory, id, "new");
    await create("turns", "hello");
    expect([harness.texts(), await problemsOf(annals)]).toEqual([["old"], []]);
    store.heal();
    expect(await adoptRecords(annals)).toEqual(NOTHING);
    expect([harness.texts(), await texts("notes")]).toEqual([["hello", "new"], ["new"]]);
  });

  it("reach operation state, and never take ordinals back", async () => {
    const { annals, memory, create, harness } = await sharedDesk();
    await create("turns", "hello");
    harness.insert("memory_operation_state", STATE, CHAT);
    await adoptRecords(annals);
    harness.database.exec("DELETE FROM memory_operation_state; DELETE FROM memory_sequence_state");
    expect(await adoptRecords(annals)).toEqual({ ...NOTHING, deleted: 1, restored: 1 });
    expect((await memory.loadOperationState(to("turns", STATE))).state).toBeNull();
    expect(harness.rows("memory_sequence_state")).toMatchObject([{ next_ordinal: 1 }]);
  });
});

describe("a clash", () => {
  it.each([
    [3, "theirs"],
    [1, "ours"],
  ])("over one record, theirs written on day %i, leaves %s and keeps both", async (n, winner) => {
    const { annals, memory, create, texts, harness } = await sharedDesk();
    const { id } = await create("card", "first");
    harness.edit(id, "theirs", n);
    await update(memory, id, "ours", 2, "card");
    expect([harness.texts(), await texts("card")]).toEqual([["theirs"], ["ours"]]);
    expect(await adoptRecords(annals)).toEqual({ ...NOTHING, changed: 1, clashes: 1 });
    expect([harness.texts(), await texts("card")]).toEqual([[winner], [winner]]);
    expect(await textOf(annals.log())).toMatch(/ours[^]*theirs/);
  });

  it.each([
    [3, "theirs"],
    [1, "ours"],
  ])("of two documents, theirs written on day %i, leaves %s current", async (n, winner) => {
    const { annals, create, texts, harness } = await sharedDesk();
    harness.record("card", "c1", "theirs", { updated_at: at(n) });
    await create("card", "ours", { now: day(2) });
    expect(await problemsOf(annals)).toHaveLength(2);
    await adoptRecords(annals);
    expect([await texts("card"), harness.texts()]).toEqual([[winner], ["ours", "theirs"]]);
    expect(await problemsOf(annals)).toEqual([]);
  });

  it("over an ordinal moves their records to the end, in order", async () => {
    const { annals, create, texts, harness } = await sharedDesk();
    for (const ordinal of [0, 1])
      harness.record("turns", `t${ordinal}`, `theirs ${ordinal}`, { ordinal });
    harness.next(2);
    await create("turns", "ours");
    await adoptRecords(annals);
    expect(await texts("turns")).toEqual(["ours", "theirs 0", "theirs 1"]);
    expect(harness.rows().map(({ ordinal }) => ordinal)).toEqual([0, 2, 3]);
    expect(await problemsOf(annals)).toEqual([]);
  });

  it("spares our newer write from their deletion and their renewal from our expiry, and nothing from our deletion", async () => {
    const { annals, memory, create, texts, harness } = await sharedDesk();
    const [kept, renewed, gone] = await Promise.all(
      ["a", "renewed", "c"].map((t) => create("notes", t)),
    );
    harness.remove(kept.id);
    harness.database.run(
      "UPDATE memory_records SET expires_at = ? WHERE id = ?",
      at(9),
      renewed.id,
    );
    harness.edit(gone.id, "edited");
    await memory.write(to("notes", { operation: "delete", record_id: gone.id }));
    await memory.write(
      to("notes", {
        operation: "update",
        record_id: kept.id,
        content: { text: "newer" },
        now: "2026-01-01T12:00:00Z",
      }),
    );
    expect([await texts("notes", { now: day(2) }), harness.texts()]).toEqual([
      ["newer"],
      ["renewed"],
    ]);
    expect(await adoptRecords(annals)).toMatchObject({ added: 1, restored: 1, deleted: 0 });
    expect([harness.texts(), await problemsOf(annals)]).toEqual([["newer", "renewed"], []]);
  });

  it("of any kind is settled by one adoption, with no ordinal held twice", async () => {
    const step = fc.tuple(
      fc.constantFrom(
        "create",
        "update",
        "delete",
        "archive",
        "insert",
        "edit",
        "remove",
        "adopt",
        "rebuild",
      ),
      fc.constantFrom("card", "notes", "turns"),
      fc.integer({ min: 1, max: 3 }),
    );
    const scenario = async (steps) => {
      const { annals, memory, harness } = await sharedDesk();
      for (const [index, [operation, space, n]] of steps.entries()) {
        const held = harness.rows().filter((row) => row.space === space);
        const id = held[n % held.length]?.id ?? "none";
        if (operation === "insert") {
          const ordinal = harness.rows("memory_sequence_state")[0]?.next_ordinal ?? 0;
          harness.record(space, `h${index}`, index, {
            updated_at: at(n),
            ...(space === "turns" && { ordinal }),
          });
          if (space === "turns") harness.next(ordinal + 1);
        } else if (operation === "edit") harness.edit(id, index, n);
        else if (operation === "remove") harness.remove(id);
        else if (operation === "adopt") await adoptRecords(annals, { discard: n === 1 });
        else {
          const record_id = operation === "create" ? undefined : id;
          const write = to(space, { operation, record_id, content: { text: index }, now: day(n) });
          await (operation === "rebuild" ? annals.rebuild() : memory.write(write)).catch(
            ({ code }) =>
              expect(["not_found", "constraint_violation", "capacity_exceeded"]).toContain(code),
          );
        }
      }
      await adoptRecords(annals);
      expect(await problemsOf(annals)).toEqual([]);
      const settled = harness.rows();
      const ordinals = settled.flatMap(({ ordinal }) => ordinal ?? []);
      expect(new Set(ordinals).size).toBe(ordinals.length);
      harness.database.exec("DROP TABLE memory_records");
      await annals.rebuild();
      expect(harness.rows()).toEqual(settled);
      await annals.close();
    };
    await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 12, maxLength: 30 }), scenario), {
      numRuns: 250,
    });
  });
});
