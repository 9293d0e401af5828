/** A check that cannot fail proves nothing. Each test plants one bug, and sees it caught. */
import { afterEach, expect, it, vi } from "vitest";
import { Family } from "../src/domain/family.ts";
import { streamOf } from "../src/domain/keys.ts";
import { memoryStore, type Store } from "../src/index.ts";
import { lexicalFormat } from "../src/projections/lexical/segment.ts";
import { type History, runHistory } from "../src/testing/index.ts";
import { open } from "../test/api/support.ts";

const merging = vi.hoisted(() => ({ ignoresOwnErasures: false }));
vi.mock("../src/domain/erasure.ts", async (original) => {
  const rules = await original<typeof import("../src/domain/erasure.ts")>();
  const standingErasures: typeof rules.standingErasures = (...args) =>
    merging.ignoresOwnErasures ? new Set() : rules.standingErasures(...args);
  return { ...rules, standingErasures };
});

afterEach(() => {
  merging.ignoresOwnErasures = false;
  vi.restoreAllMocks();
});

const step = (command, more = {}) => ({ act: "command", device: 0, user: "ana", command, ...more });
const merge = (device: number, from: number) => ({ act: "merge", device, from, stale: false });
const remember = { act: "remember" };
const correct = { act: "correct", pick: 0, as: "correction" };
const forget = { act: "forget", pick: 0, sources: false };

const withLog = (store: Store, methods: object) => ({
  ...store,
  log: { ...store.log, ...methods },
});

/** The history passes as it is, so the failure afterwards is the bug's. */
async function failureOf(history: History, plant: () => object | void) {
  await runHistory(history);
  return runHistory(history, { ...plant() }).then(
    () => "not caught",
    ({ message }) => message,
  );
}

const misbehaving = (methods: (store: Store) => object) => () => ({
  stores() {
    const store = memoryStore();
    return () => withLog(store, methods(store));
  },
});

it("durable: catches a store that acknowledges writes which a crash loses", async () => {
  const history = [step(remember), { act: "crash", device: 0 }];
  expect(await failureOf(history, () => ({ stores: () => memoryStore }))).toMatch(
    /Step 2.*missing memory id-1a/,
  );
});

it("corrections hold: catches a rule that serves a corrected memory", async () => {
  const plant = () => void vi.spyOn(Family.prototype, "isRetired").mockReturnValue(false);
  expect(await failureOf([step(remember), step(correct)], plant)).toMatch(
    /Step 2.*unexpected recalled memory id-1a/,
  );
});

it("rebuildable: catches an index that is not what a replay gives", async () => {
  const { annals, ana } = await open();
  await ana.remember("Keeps bees");
  const encode = lexicalFormat.encode.bind(lexicalFormat);
  const planted = vi
    .spyOn(lexicalFormat, "encode")
    .mockImplementation((segment) => encode({ ...segment, lengths: segment.lengths.map(() => 9) }));
  await annals.rebuild();
  planted.mockRestore();
  expect((await annals.audit()).problems).toMatchObject([{ code: "projection_altered" }]);
  await annals.rebuild();
  expect((await annals.audit()).problems).toEqual([]);
});

it("forgetting is real: catches a store that keeps erased bodies", async () => {
  const plant = misbehaving(({ log }) => ({
    append: (appends) => log.append(appends.map((append) => ({ ...append, erase: [] }))),
  }));
  expect(await failureOf([step(remember), step(forget)], plant)).toMatch(
    /Step 2.*erased item1a is in the log/,
  );
});

it.each([
  ["edited", "body_altered", (event) => [{ ...event, body: event.body.replace("hens", "pigs") }]],
  ["removed", "event_missing", () => []],
])("tamper-evident: names an event that was %s", async (_, code, tamper) => {
  const store = memoryStore();
  const { annals, ana } = await open({ store });
  for (const kept of ["bees", "hens", "goats"]) await ana.remember(`Keeps ${kept}`);
  expect((await annals.audit()).ok).toBe(true);

  const read = async (stream, range) =>
    (await store.log.read(stream, range)).flatMap((e) => (e.seq === 3 ? tamper(e) : [e]));
  const tampered = await open({ store: withLog(store, { read }) });
  expect((await tampered.annals.audit()).problems[0]).toMatchObject({ code, seq: 3 });
});

it("merges converge: catches a merge that applies only the other side's erasures", async () => {
  const history = [
    step(remember),
    step(correct),
    merge(1, 0),
    step({ act: "reinstate", pick: 1 }, { device: 1 }),
    step({ ...forget, pick: 1 }),
    merge(0, 1),
  ];
  const plant = () => void (merging.ignoresOwnErasures = true);
  expect(await failureOf(history, plant)).toMatch(/Step 6.*(not_erased|unexpected memory copy)/);
});

it("scopes are sealed: catches a store that answers one scope from another", async () => {
  const [ana, ben] = [streamOf({ user: "ana" }), streamOf({ user: "ben" })];
  const plant = misbehaving(({ log }) =>
    Object.fromEntries(
      ["head", "read", "lookUp"].map((method) => [
        method,
        (stream, wanted) => log[method](stream === ben ? ana : stream, wanted),
      ]),
    ),
  );
  expect(await failureOf([step(remember), { act: "crash", device: 0 }], plant)).toMatch(
    /ben's scope differs.*unexpected memory id-1a/,
  );
});
