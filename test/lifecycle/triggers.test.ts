import { describe, expect, it, vi } from "vitest";
import { blueprintOf, consolidate, count, DAY, EXTERNAL, joined } from "./support.ts";
import { open, space, transform } from "./support.ts";

const everyTwo = (more = {}, spaces = {}) =>
  blueprintOf({ op: consolidate("turns", "notes", count("turns", 2), more) }, spaces);

describe("record_count", () => {
  it("fires at its threshold each time, and only if it is bound", async () => {
    const { say, texts, lifecycle, request, bound } = await open(everyTwo());
    expect(await say("turns", "a b c d e")).toEqual(["completed", "completed"]);
    const unbound = await lifecycle.write(request("turns", "f"), { ...bound, operations: [] });
    expect([unbound.operations, await texts("turns"), await texts("notes")]).toEqual([
      [],
      ["e", "f"],
      ["(a b)", "(c d)"],
    ]);
  });

  it("with retained sources fires once a crossing, even if only expiry lowered the count", async () => {
    const turns = space("sequence", { retention: { ttl: "P2D", on_expire: "delete" } });
    const { say, texts, clock } = await open(everyTwo({ source_handling: "retain" }, { turns }));
    await say("turns", "a b");
    clock.advance(DAY);
    expect(await say("turns", "c")).toEqual([]);
    clock.advance(DAY);
    expect(await say("turns", "d")).toEqual(["completed"]);
    expect(await texts("notes")).toEqual(["(a b)", "(c d)"]);
  });

  it("is made good at phase start after a crash, which otherwise stores nothing", async () => {
    const { annals, runtime, request, runDue, say } = await open(everyTwo());
    expect([await runDue(), (await annals.audit()).events]).toEqual([[], 0]);
    await say("turns", "a");
    await runtime.write(request("turns", "b"));
    expect(await runDue()).toEqual(["completed"]);
    const { events } = await annals.audit();
    expect([await runDue(), (await annals.audit()).events]).toEqual([[], events]);
  });

  it("stays armed when more records come while it runs", async () => {
    const generate = vi.fn(joined).mockImplementationOnce(async (asked) => {
      for (const text of ["c", "d"]) await runtime.write(request("turns", text));
      return joined(asked);
    });
    const { runtime, request, say, texts } = await open(everyTwo(), { generate });
    await say("turns", "a b e");
    expect(await texts("notes")).toEqual(["(a b)", "(c d e)"]);
  });

  it("cools down for 30 seconds after a failure, across a restart", async () => {
    const first = await open(everyTwo(), { generate: () => Promise.reject(new Error("down")) });
    expect(await first.say("turns", "a b")).toEqual(["failed"]);
    await first.annals.close();
    const { say, state, clock } = await open(everyTwo(), {
      store: first.store,
      clock: first.clock,
    });
    clock.advance(29_999);
    expect(await say("turns", "c")).toEqual([]);
    clock.advance(1);
    expect(await say("turns", "d")).toEqual(["completed"]);
    expect(await state()).toMatchObject({
      armed: true,
      next_eligible_at: null,
      last_failure: { code: "operation_failed" },
    });
  });
});

describe("capacity", () => {
  const turns = space("sequence", { capacity: { max_records: 2 } });
  const full = (to, more = {}) =>
    blueprintOf(
      { op: consolidate("turns", to, { type: "capacity", space: "turns" }) },
      { turns, ...more },
    );
  const fill = async ({ runtime, request }) => {
    for (const text of ["a", "b"]) await runtime.write(request("turns", text));
  };

  it("relieves a full space each time, though its output takes a place there", async () => {
    const host = await open(full("turns"));
    await fill(host);
    await host.say("turns", "c d");
    expect(await host.texts("turns")).toEqual(["(((a b) c) d)"]);
  });

  it("takes the rest of a wider scope from the host, and says when it is missing", async () => {
    const host = await open(full("card", { card: space("document", { scope: ["user", "chat"] }) }));
    await fill(host);
    await expect(
      host.lifecycle.write(host.request("turns", "c"), { ...host.bound, scopes: {} }),
    ).rejects.toMatchObject({
      code: "capacity_exceeded",
      message: expect.stringContaining("needs a value for the scope chat"),
    });
    expect(await host.say("turns", "c")).toEqual(["completed"]);
    expect([await host.texts("turns"), await host.texts("card")]).toEqual([["c"], ["(a b)"]]);
  });

  it("runs no relief for a write that is refused anyway", async () => {
    const host = await open(full("notes"));
    await fill(host);
    await expect(host.write("turns", 7)).rejects.toMatchObject({ code: "contract_violation" });
    expect(await host.texts("turns")).toEqual(["a", "b"]);
  });
});

describe("interval", () => {
  const daily = (more = {}) =>
    blueprintOf({ op: transform("turns", "notes", { type: "interval", every: "P1D" }, more) });

  it("starts with its first source, and collapses missed periods", async () => {
    const { runDue, say, state, clock } = await open(daily());
    expect([await runDue(), await state()]).toEqual([[], null]);
    clock.advance(5 * DAY);
    await say("turns", "a");
    clock.advance(DAY - 1);
    expect(await runDue()).toEqual([]);
    clock.advance(9 * DAY + 1);
    expect([await say("notes", "x"), await runDue()]).toEqual([["completed"], []]);
    expect(await state()).toMatchObject({
      baseline_at: "2026-01-06T00:00:00+00:00",
      next_eligible_at: "2026-01-17T00:00:00+00:00",
    });
  });

  it("waits another period after a failure, and after finding no sources", async () => {
    const generate = vi.fn(joined).mockRejectedValueOnce(new Error("down"));
    const { runDue, say, clock } = await open(daily({ source_handling: "delete_after_success" }), {
      generate,
    });
    await say("turns", "a");
    for (const status of ["failed", "completed", "skipped"]) {
      clock.advance(DAY);
      expect([await runDue(), await runDue()]).toEqual([[status], []]);
    }
  });
});

it("runs on request only what is declared, bound, external and in scope", async () => {
  const { lifecycle, bound, say, runDue } = await open(
    blueprintOf({
      op: consolidate("turns", "notes", EXTERNAL),
      counted: consolidate("turns", "notes", count("turns", 9)),
    }),
  );
  expect([await say("turns", "a"), await runDue()]).toEqual([[], []]);
  const outcome = (name, more = {}) =>
    lifecycle.run(name, { ...bound, ...more }).then(
      ({ status }) => status,
      ({ code }) => code,
    );
  expect(await outcome("missing")).toBe("contract_violation");
  expect(await outcome("counted")).toBe("constraint_violation");
  expect(await outcome("op", { operations: [] })).toBe("not_bound");
  expect(await outcome("op", { scopes: { chat: "c1" } })).toBe("not_bound");
  expect([await outcome("op"), await outcome("op")]).toEqual(["completed", "skipped"]);
});

it.each([
  ["generate function", { generate: undefined }],
  ["atomic_batches", { descriptor: { durable_trigger_state: true, atomic_batches: false } }],
])("is unsupported with no %s, which blocks no write and records nothing", async (lack, more) => {
  const { lifecycle, say, state, texts } = await open(everyTwo(), more);
  expect(lifecycle.whyUnsupported("op")).toContain(lack);
  expect(await say("turns", "a b")).toEqual(["unsupported", "unsupported"]);
  expect([await texts("turns"), await state()]).toEqual([["a", "b"], null]);
});
