import { describe, expect, it, vi } from "vitest";
import { blueprintOf, consolidate, EXTERNAL, joined, open, space, transform } from "./support.ts";

const only = (op, spaces = {}, options = {}) => open(blueprintOf({ op }, spaces), options);
const lineageOf = ({ provenance }) => provenance.harness_lifecycle;

describe("consolidate", () => {
  it("takes only its input types, and records provenance as the Harness does", async () => {
    const { write, run, records, texts, state } = await only(
      consolidate("turns", "notes", EXTERNAL),
    );
    const { record } = await write("turns", "a");
    await write("turns", "kept", { record_type: "other" });
    const result = await run();
    const [output] = await records("notes");
    expect(result).toEqual({
      operation: "op",
      status: "completed",
      outputIds: [output.id],
      sourceIds: [record.id],
    });
    expect(output.provenance).toEqual({
      harness_lifecycle: {
        kind: "harness_memory_lifecycle_operation",
        operation: "op",
        operation_identity: "@acme/desk/operations/op",
        source_record_ids: [record.id],
        source_records: [
          {
            package: "@acme/desk",
            package_version: "1.0.0",
            space: "turns",
            record_type: "note",
            id: record.id,
            scope_hash: record.scope_hash,
          },
        ],
        preserved_source_provenance: [{ by: "a" }],
      },
    });
    expect(await texts("turns")).toEqual(["kept"]);
    expect(await state()).toMatchObject({
      armed: false,
      watermark: { source_ids: [record.id], preserve_provenance: true },
    });
  });

  it("replaces an occupied document, which the generator sees", async () => {
    const { say, run, texts } = await only(consolidate("turns", "card", EXTERNAL));
    for (const words of ["a b", "c"]) await say("turns", words).then(() => run());
    expect(await texts("card")).toEqual(["(a b)+(c)"]);
  });

  it("does not delete the document that is both its source and its output", async () => {
    const { say, run, texts } = await only(consolidate(["turns", "card"], "card", EXTERNAL));
    await say("card", "old").then(() => say("turns", "a"));
    await run();
    expect([await texts("card"), await texts("turns")]).toEqual([["old+(old a)"], []]);
  });

  it.each([
    [["filter"], { mode: "filter", filter: {} }],
    [["full_text"], { mode: "chronological", annals_operation: "op" }],
  ])("empties an append-only space that is read by %s", async (modes, listing) => {
    const notes = space("collection", { retrieval: { modes }, constraints: { append_only: true } });
    const host = await only(consolidate("notes", "turns", EXTERNAL), { notes });
    await host.say("notes", "a b");
    const read = vi.spyOn(host.runtime, "read");
    await host.run();
    expect(read.mock.calls).toMatchObject([[listing]]);
    expect([await host.texts("notes"), await host.texts("turns")]).toEqual([[], ["(a b)"]]);
  });

  it("retains until expiration only sources that expire", async () => {
    const op = consolidate("turns", "notes", EXTERNAL, {
      source_handling: "retain_until_expiration",
    });
    const turns = space("sequence", { retention: { ttl: "P1D", on_expire: "delete" } });
    for (const [spaces, status] of [
      [{}, "failed"],
      [{ turns }, "completed"],
    ]) {
      const { say, run, texts } = await only(op, spaces);
      await say("turns", "a");
      expect([(await run()).status, await texts("turns")]).toEqual([status, ["a"]]);
    }
  });
});

describe("transform", () => {
  const refresh = transform("notes", "notes", EXTERNAL, { output_mode: "replace_input" });

  it("commits all of its sources or none", async () => {
    const generate = vi.fn(joined).mockImplementationOnce(joined).mockRejectedValueOnce("down");
    const { say, run, texts } = await only(refresh, {}, { generate });
    await say("notes", "a b");
    expect([(await run()).status, await texts("notes")]).toEqual(["failed", ["a", "b"]]);
    const { outputIds, sourceIds } = await run();
    expect([outputIds, await texts("notes")]).toEqual([sourceIds, ["(a)", "(b)"]]);
  });

  it("folds several sources into one document", async () => {
    const { say, run, texts } = await only(transform("turns", "card", EXTERNAL));
    await say("turns", "a b");
    await run();
    expect(await texts("card")).toEqual(["(a)+(b)"]);
  });

  it("keeps a record's origin through any number of refreshes, at a fixed size", async () => {
    const { say, run, records } = await only(refresh);
    await say("notes", "origin");
    const seen = new Set();
    for (let round = 0; round < 8; round++) {
      await run();
      if (round > 0) seen.add(JSON.stringify(lineageOf((await records("notes"))[0])));
    }
    expect([...seen]).toEqual([expect.stringContaining('{"by":"origin"}')]);
  });
});

it("preserves four generations of provenance, and none that is too large", async () => {
  const { say, write, run, records } = await only(consolidate("notes", "notes", EXTERNAL));
  await say("notes", "a");
  for (let round = 0; round < 7; round++) await run();
  const lineage = async () => lineageOf((await records("notes"))[0]);
  expect(JSON.stringify(await lineage()).match(/preserved_source/g)).toHaveLength(4);

  for (const text of ["b", "c"]) await write("notes", text, { provenance: { x: "x".repeat(6e5) } });
  expect((await run()).status).toBe("completed");
  expect(await lineage()).not.toHaveProperty("preserved_source_provenance");
});

describe("delete", () => {
  const chain = (cascade_derived_records) =>
    blueprintOf({
      op: {
        type: "delete",
        description: "",
        trigger: EXTERNAL,
        targets: [{ space: "turns" }],
        cascade_derived_records,
      },
      derive: transform("turns", "notes", EXTERNAL),
      refresh: transform("notes", "notes", EXTERNAL, { output_mode: "replace_input" }),
      sum: transform("notes", "card", EXTERNAL, { preserve_provenance: false }),
    });

  it.each([
    [true, [0, 1, 0]],
    [false, [0, 2, 1]],
  ])("with cascade %s follows derivations, through refreshes too", async (cascades, left) => {
    const { say, run, texts } = await open(chain(cascades));
    await say("turns", "a");
    for (const name of ["derive", "refresh", "refresh", "refresh", "sum"]) await run(name);
    await say("notes", "unrelated");
    await run();
    const held = await Promise.all(["turns", "notes", "card"].map(texts));
    expect(held.map(({ length }) => length)).toEqual(left);
  });

  it("needs no generator, and starts over when a target changes under it", async () => {
    const { write, run, texts, runtime, request } = await open(chain(false), {
      generate: undefined,
    });
    const { record_id } = await write("turns", "a");
    const commit = runtime.commitLifecycle.bind(runtime);
    vi.spyOn(runtime, "commitLifecycle").mockImplementationOnce(async (asked) => {
      await runtime.write(request("turns", "b", { operation: "update", record_id }));
      return commit(asked);
    });
    expect([(await run()).status, await texts("turns")]).toEqual(["completed", []]);
  });
});
