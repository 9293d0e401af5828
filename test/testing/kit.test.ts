import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { memoryStore } from "../../src/index.ts";
import { checkHistories, faultyStore, ReferenceModel } from "../../src/testing/index.ts";
import { simulatedClock, storeContract } from "../../src/testing/index.ts";
import { currentTexts, open, refusal } from "../api/support.ts";

describe("the simulated clock", () => {
  it("runs timers in order, each at its own time, and those that they set", () => {
    const clock = simulatedClock("1970-01-01");
    const fired = [];
    const note = () => fired.push(clock.now().getTime());
    clock.setTimeout(note, 30);
    clock.setTimeout(() => clock.setTimeout(note, 5), 10);
    clock.clearTimeout(clock.setTimeout(note, 20));
    clock.setTimeout(note, 41);
    clock.advance(40);
    expect([fired, clock.now().getTime(), clock.pending]).toEqual([[15, 30], 40, 1]);
  });

  it("refuses a start that is no time, and to run backwards", () => {
    expect(() => simulatedClock("soon")).toThrow(RangeError);
    expect(() => simulatedClock().advance(-1)).toThrow(RangeError);
  });

  it("holds an engine's timers, of which closing leaves none", async () => {
    const clock = simulatedClock();
    const { annals, ana } = await open({ clock });
    expect((await ana.remember("Keeps bees")).recordedAt).toBe("2026-01-01T00:00:00.000Z");
    expect(clock.pending).toBeGreaterThan(0);
    await annals.close();
    expect(clock.pending).toBe(0);
  });
});

describe("the faulty store", () => {
  it.each([
    [false, []],
    [true, ["Keeps bees"]],
  ])("rejects a write, with lands: %s", async (lands, kept) => {
    const store = faultyStore(memoryStore());
    const { ana } = await open({ store });
    store.inject({ methods: ["append"], lands, code: "store_full" });
    expect((await refusal(ana.remember("Keeps bees"))).code).toBe("store_full");
    expect(await currentTexts(ana)).toEqual(kept);
  });

  it.each([
    [false, ["fulfilled", "rejected", "fulfilled"]],
    [true, ["fulfilled", "rejected", "rejected"]],
  ])("fails the chosen call until it is healed, with lasts: %s", async (lasts, statuses) => {
    const store = faultyStore(memoryStore());
    store.inject({ after: 1, lasts });
    const calls = await Promise.allSettled(statuses.map(() => store.log.head("a")));
    expect([calls.map(({ status }) => status), store.calls]).toEqual([statuses, 3]);
    store.heal();
    await expect(store.log.head("a")).resolves.toBeUndefined();
  });
});

describe("the reference model", () => {
  it("imports nothing", () => {
    const source = new URL("../../src/testing/histories/model.ts", import.meta.url);
    expect(readFileSync(source, "utf8")).not.toMatch(/^import\b/m);
  });

  it("erases earlier versions, and spares what the user reinstated", () => {
    const model = [
      { act: "remember", name: "oslo", text: "Oslo" },
      { act: "correct", name: "bergen", text: "Bergen", target: "oslo", as: "update" },
      { act: "reinstate", name: "again", target: "oslo" },
      { act: "forget", target: "bergen", sources: false },
    ].reduce((before, action) => before.predict(action).next, new ReferenceModel());
    const statuses = ["oslo", "bergen", "again"].map((name) => model.statusOf(name));
    expect(statuses).toEqual(["erased", "erased", "current"]);
  });
});

it("finds a bug by itself, and names the seed and the step", async () => {
  const check = checkHistories({ stores: () => memoryStore, seed: 7, devices: 1, maxSteps: 8 });
  await expect(check).rejects.toThrow(/seed: 7.*Step \d/s);
});

it.each([
  ["never discards", "discards every", () => ({ discard: async () => undefined })],
  [
    "grafts without erasing",
    "grafts staged",
    (log) => ({ graft: (g) => log.graft({ ...g, erase: [] }) }),
  ],
])("the contract fails a store that %s", async (_, check, methods) => {
  const checks = storeContract(() => {
    const store = memoryStore();
    return () => ({ ...store, log: { ...store.log, ...methods(store.log) } });
  });
  await expect(checks.find(({ name }) => name.startsWith(check)).run()).rejects.toThrow(/expected/);
});
