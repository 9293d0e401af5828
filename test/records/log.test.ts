import { buffer, text } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import {
  canonical,
  contentHash,
  durationMs,
  scopeColumns,
} from "../../src/domain/records/encodings.ts";
import { auditLog, memoryStore } from "../../src/index.ts";
import { day, openDesk, to } from "./support.ts";

const SECRET = { passphrase: "correct horse" };
const ANA = { user: "ana", "agentpm:package": "@acme/desk@1.0.0" };
const backupOf = (annals) => buffer(annals.backup({ ...SECRET, workFactor: 10 }));

it("spells JSON, hashes and durations as AgentPM does", () => {
  expect(scopeColumns({ user: "u1", conversation: "c1" }).scope_hash).toMatch(
    /^sha256:6314b95a9378/,
  );
  expect(contentHash({ text: "hi", speaker: "user" })).toMatch(/^sha256:df2359bedd09/);
  expect(canonical({ "😀": 1, "\uff5e": 2, 10: 3, 9: 4 })).toBe('{"10":3,"9":4,"\uff5e":2,"😀":1}');
  expect(["P2W", "P1DT1S", "PT0S", "P1M", "P1DT", "P"].map(durationMs)).toEqual([
    1_209_600_000,
    86_401_000,
    undefined,
    undefined,
    undefined,
    undefined,
  ]);
});

describe("records in the log", () => {
  it("are replayed as they stood, and audited", async () => {
    const { annals, memory, create } = await openDesk();
    const { id } = await create("card", "first");
    await memory.write(
      to("card", { operation: "update", record_id: id, content: { text: "second" } }),
    );
    const contentsAt = async (point) =>
      (await annals.scope(ANA).replay(point)).records.map(({ content }) => content.text);
    expect([await contentsAt({ seq: 2 }), await contentsAt({})]).toEqual([["first"], ["second"]]);
    await annals.idle();
    const { head, problems } = await annals.audit();
    expect(problems).toEqual([]);
    expect((await auditLog(annals.log(), { head })).ok).toBe(true);
  });

  it("are erased with every version when deleted, and when they expire in a scope that no one visits", async () => {
    const { annals, memory, create, texts } = await openDesk();
    const { id } = await create("card", "first draft");
    await memory.write(to("card", { operation: "upsert", content: { text: "second draft" } }));
    await memory.write(to("card", { operation: "delete", record_id: id }));
    await create("notes", "fleeting");
    expect(await text(annals.log())).toContain("fleeting");
    await texts("notes", { scope: { user: "bo" }, now: day(2) });
    expect(await text(annals.log())).not.toMatch(/draft|fleeting/);
    expect((await annals.audit()).problems).toEqual([]);
  });

  it("go with the person's other scopes, and leave their ordinals used", async () => {
    const { annals, create, texts } = await openDesk();
    await annals.scope({ user: "ana" }).remember("Lives in Bergen");
    await create("turns", "hello");
    expect((await annals.scopes()).items).toEqual([{ user: "ana" }]);
    await annals.forgetScopes({ user: "ana" });
    expect(await text(annals.log())).not.toMatch(/hello|"ana"/);
    expect([(await create("turns", "again")).ordinal, await texts("turns")]).toEqual([
      1,
      ["again"],
    ]);
    expect((await annals.audit()).problems).toEqual([]);
  });

  it("keep personal memory out of their scope", async () => {
    const scope = (await openDesk()).annals.scope(ANA);
    await expect(scope.remember("Lives in Bergen")).rejects.toMatchObject({
      code: "invalid_input",
    });
    expect(() => scope.export()).toThrow("annals/agentpm");
  });

  it("keep capacity and ordinals when two engines write at once", async () => {
    const store = memoryStore();
    const desks = [await openDesk(store), await openDesk(store)];
    const results = await Promise.allSettled(
      [0, 1, 2, 3, 4, 5].map((n) => desks[n % 2].create("turns", `${n}`)),
    );
    expect(
      results.map(({ value, reason }) => `${value?.ordinal ?? reason.code}`).toSorted(),
    ).toEqual(["0", "1", "2", ...Array(3).fill("capacity_exceeded")]);
  });

  it("fast-forward from a backup, never go back, and report one that has diverged", async () => {
    const [here, there] = [await openDesk(), await openDesk()];
    const { id } = await here.create("notes", "one");
    const older = await backupOf(here.annals);
    await there.annals.restore(older, SECRET);
    await here.memory.write(to("notes", { operation: "delete", record_id: id }));
    await here.create("notes", "two");
    for (const backup of [await backupOf(here.annals), older]) {
      expect((await there.annals.restore(backup, SECRET)).problems).toEqual([]);
      expect(await there.texts("notes")).toEqual(["two"]);
    }

    await here.create("notes", "here");
    await there.create("notes", "there");
    const { problems } = await there.annals.restore(await backupOf(here.annals), SECRET);
    expect(problems).toMatchObject([{ code: "diverged", scope: ANA }]);
    expect(await there.texts("notes")).toEqual(["two", "there"]);
  });

  it("take an operation's writes in two scopes together, or none of them", async () => {
    const { annals, memory, create, texts } = await openDesk();
    const { id, content } = await create("turns", "hello");
    const request = to("turns", { operation: "digest" });
    const commit = (record_id) =>
      memory.commitLifecycle({
        ...request,
        expected_sources: [to("turns", { record_id: id, content_hash: contentHash(content) })],
        output_writes: [to("card", { operation: "upsert", content: { text: "a greeting" } })],
        source_mutations: [to("turns", { operation: "delete", record_id })],
        operation_state: { ...request, trigger_type: "capacity", armed: true, updated_at: day(1) },
      });

    await expect(commit("mem-missing")).rejects.toMatchObject({ code: "not_found" });
    expect([
      await texts("card"),
      await texts("turns"),
      (await memory.loadOperationState(request)).state,
    ]).toEqual([[], ["hello"], null]);
    await commit(id);
    expect([await texts("card"), await texts("turns")]).toEqual([["a greeting"], []]);
    expect(
      (await memory.loadOperationState(request)).state.watermark.last_mutated_source_record_ids,
    ).toEqual([id]);
    expect((await annals.audit()).problems).toEqual([]);
  });
});
