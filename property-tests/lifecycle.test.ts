import fc from "fast-check";
import { afterEach, expect, it, vi } from "vitest";
import { BuiltInMemory } from "../src/actors/records/built-in.ts";
import { memoryStore } from "../src/index.ts";
import { faultyStore, simulatedClock } from "../src/testing/index.ts";
import { blueprintOf, consolidate, count, DAY, hostOf } from "../test/lifecycle/support.ts";
import { space, transform } from "../test/lifecycle/support.ts";
import { runs } from "./histories.ts";

afterEach(() => void vi.restoreAllMocks());

const CAPACITY = 3;
const RETAINED = { source_handling: "retain" };

/** Retained sources stop no second commit, so only the trigger's state can. */
const BLUEPRINT = blueprintOf(
  {
    digest: consolidate("turns", "digests", { type: "capacity", space: "turns" }),
    once: consolidate("notes", "firsts", count("notes", 2), RETAINED),
    daily: transform("notes", "dailies", { type: "interval", every: "P1D" }),
  },
  {
    turns: space("sequence", { scope: ["user", "chat"], capacity: { max_records: CAPACITY } }),
    digests: space("sequence"),
    firsts: space("collection"),
    dailies: space("collection"),
  },
);

const fault = fc.record({
  after: fc.nat(60),
  lands: fc.boolean(),
  lasts: fc.boolean(),
});
/** Appends are few among a store's calls, and are where a fault matters most. */
const appendFault = fc
  .tuple(fault, fc.nat(1))
  .map(([rest, after]) => ({ ...rest, after, methods: ["append"] }));

const act = fc.record({
  does: fc.constantFrom("turns", "turns", "turns", "notes", "start"),
  fault: fc.option(fc.oneof(fault, appendFault), { freq: 2, nil: undefined }),
});

/** Each engine does one thing, both at once. One whose store has failed for good is then reopened. */
const history = fc.array(
  fc.record({ acts: fc.tuple(act, act), waits: fc.constantFrom(0, 0, 30_000, DAY) }),
  { minLength: 3, maxLength: 10 },
);

async function live(rounds) {
  const [store, clock] = [memoryStore(), simulatedClock()];
  const generate = async ({ sources }) => ({ text: sources.map((s) => s.content.text).join(" ") });
  const open = async () => {
    const flaky = faultyStore(store);
    return { ...(await hostOf(BLUEPRINT, { store: flaky, clock, generate })), flaky };
  };
  const hosts = [await open(), await open()];
  const observer = await open();
  const acknowledged = [];
  const reported = [];
  const wordAt = new Map();

  const perform = async ({ does, fault: injected }, side, word) => {
    const host = hosts[side];
    if (injected) host.flaky.inject(injected);
    try {
      if (does === "start") reported.push(...(await host.lifecycle.runDue(host.bound)));
      else {
        const { record, operations } = await host.write(does, word);
        reported.push(...operations);
        if (does === "turns") acknowledged.push(record);
      }
    } catch (error) {
      expect([injected && "store_unavailable", "capacity_exceeded"]).toContain(error.code);
    }
    if (!injected?.lasts) return host.flaky.heal();
    await host.annals.close().catch(() => {});
    hosts[side] = await open();
  };

  try {
    for (const [round, { acts, waits }] of rounds.entries()) {
      clock.advance(waits);
      await Promise.all(acts.map((each, side) => perform(each, side, `w${round}.${side}`)));
      const turns = await observer.records("turns");
      expect(turns.length, "capacity").toBeLessThanOrEqual(CAPACITY);
      for (const { ordinal, content } of [...turns, ...acknowledged]) {
        expect(wordAt.get(ordinal) ?? content.text, "an ordinal is reused").toBe(content.text);
        wordAt.set(ordinal, content.text);
      }
    }
    clock.advance(30_000);
    await observer.runDue();
    await checkOnce(observer, acknowledged, reported);
    await observer.annals.idle();
    expect((await observer.annals.audit()).problems).toEqual([]);
  } finally {
    for (const { annals } of [...hosts, observer]) await annals.close();
  }
}

async function checkOnce({ texts, records, state }, acknowledged, reported) {
  const digested = (await texts("digests")).map((text) => text.split(" "));
  const waiting = await texts("turns");
  const held = [...digested.flat(), ...waiting];
  expect(digested.filter(({ length }) => length !== CAPACITY)).toEqual([]);
  expect(waiting.length, "a trigger is lost").toBeLessThan(CAPACITY);
  expect(new Set(held).size, "committed twice").toBe(held.length);
  expect(held).toEqual(expect.arrayContaining(acknowledged.map(({ content }) => content.text)));

  const hasFired = (await texts("notes")).length >= 2;
  expect(await texts("firsts"), "committed twice, or never").toHaveLength(hasFired ? 1 : 0);

  const lastAt = new Map();
  for (const { content, created_at } of await records("dailies")) {
    const since = Date.parse(created_at) - (lastAt.get(content.text) ?? -Infinity);
    expect(since, "committed twice in a period").toBeGreaterThanOrEqual(DAY);
    lastAt.set(content.text, Date.parse(created_at));
  }

  const outputs = (await Promise.all(["digests", "firsts", "dailies"].map(records))).flat();
  const claimed = reported.flatMap(({ outputIds }) => outputIds);
  expect(new Set(claimed).size, "reported twice").toBe(claimed.length);
  expect(outputs.map(({ id }) => id)).toEqual(expect.arrayContaining(claimed));

  const { last_failed_at, last_completed_at } = (await state("once")) ?? {};
  expect(Date.parse(last_failed_at) > Date.parse(last_completed_at), "failed late").toBe(false);
}

const property = fc.asyncProperty(history, live);

it("commits once a trigger, keeps capacity and reuses no ordinal, across faults and two engines", () =>
  fc.assert(property, runs(40)));

it("catches a runtime that lets two hosts commit one trigger", async () => {
  const { value: commit } = Object.getOwnPropertyDescriptor(
    BuiltInMemory.prototype,
    "commitLifecycle",
  );
  vi.spyOn(BuiltInMemory.prototype, "commitLifecycle").mockImplementation(function (request) {
    return commit.call(this, { ...request, annals_revision: undefined });
  });
  const { errorInstance } = await fc.check(property, { seed: 1, numRuns: 200, endOnFailure: true });
  expect(String(errorInstance)).toContain("committed twice");
});
