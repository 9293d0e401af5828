import { expect, it, onTestFinished, vi } from "vitest";
import { memoryStore } from "../../src/index.ts";
import { ANA, chat, codeOf, eventually, listed, open, range } from "./support.ts";

it("tells of a write before it resolves, and of nothing refused or repeated", async () => {
  const { annals, ana } = await open(":memory:");
  const heard = [];
  annals.subscribe((event) => heard.push(event));
  await ana.remember("Sails", { id: "a" });
  expect(heard).toMatchObject([
    { scope: ANA, seq: 1, type: "scope.named" },
    { scope: ANA, seq: 2, type: "memory.saved", body: { text: "Sails" } },
  ]);
  await ana.remember("Sails", { id: "a" });
  expect(await codeOf(ana.remember("Rows", { id: "a" }))).toBe("id_conflict");
  await annals.idle();
  expect(heard).toEqual((await ana.events()).items);
});

it.each([
  ["at once", () => Promise.resolve()],
  ["late", () => new Promise((resolve) => setTimeout(resolve))],
])("tells once of each engine's events when the store acknowledges %s", async (_, delay) => {
  const store = memoryStore();
  const append = store.log.append.bind(store.log);
  store.log.append = (appends) => append(appends).finally(delay);
  const engines = [await open(store), await open(store)];
  const heard = [];
  engines[0].annals.subscribe(({ seq }) => heard.push(seq));
  for (const n of range(10))
    await Promise.all(engines.map(({ ana }, i) => ana.remember(`Fact ${n} ${i}`)));
  await engines[0].annals.idle();
  await eventually(() =>
    expect(heard.toSorted((a, b) => a - b)).toEqual(range(21).map((n) => n + 1)),
  );
});

it("stops at once when unsubscribed, even within a commit", async () => {
  const { annals, ana } = await open(":memory:");
  const other = vi.fn();
  const once = vi.fn(() => unsubscribe());
  const unsubscribe = annals.subscribe(once);
  annals.subscribe(other);
  await ana.observe(chat("c1", ["One", "Two"]));
  unsubscribe();
  await ana.remember("Sails");
  expect([once.mock.calls.length, other.mock.calls.length]).toEqual([1, 5]);
});

it.each([
  [
    "throws",
    (event) => {
      event.body.text = "Changed";
      throw new Error("mine");
    },
  ],
  ["rejects", () => Promise.reject(new Error("mine"))],
])(
  "reports a listener that %s, and harms neither the write nor other listeners",
  async (_, faulty) => {
    const report = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => report.mockRestore());
    const { annals, ana } = await open(":memory:");
    await ana.remember("Rows");
    const heard = [];
    annals.subscribe(faulty);
    annals.subscribe(({ body }) => heard.push(body.text));
    expect((await ana.remember("Sails")).text).toBe("Sails");
    expect([heard, await listed(ana)]).toEqual([["Sails"], ["Rows", "Sails"]]);
    expect(report).toHaveBeenCalledExactlyOnceWith(expect.any(String), new Error("mine"));
  },
);
