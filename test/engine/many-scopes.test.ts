import { expect, it } from "vitest";
import { memoryStore } from "../../src/index.ts";
import { hangAfter, toyEmbedder } from "./embedder.ts";
import { eventually, listed, manualClock, open, range, recalled } from "./support.ts";

const scopesOf = (annals, count) => range(count).map((n) => annals.scope({ user: `u${n}` }));
const dueIn = ({ log }) => log.due("vectors:64:toy", { limit: 1000 });

it("keeps few scopes loaded, and idle() still covers them all", async () => {
  const [store, clock, embedder] = [memoryStore(), manualClock(), toyEmbedder()];
  const { annals } = await open(store, { embedder, clock });
  const scopes = scopesOf(annals, 600);
  for (const [n, scope] of scopes.entries()) await scope.remember(`Drives car ${n}`);
  // A loaded scope has a timer of its own, and one for each of its five projectors.
  expect(clock.timers.size).toBeLessThanOrEqual(128 * 6 + 1);

  await annals.idle();
  expect([await dueIn(store), embedder.documents.length]).toEqual([[], 600]);
  expect(await recalled(scopes[0], "automobile")).toEqual(["Drives car 0"]);
});

it("never unloads a scope that is writing", async () => {
  const { annals } = await open(":memory:");
  const scopes = scopesOf(annals, 300);
  await Promise.all(
    ["Rows", "Sails"].flatMap((text) => scopes.map((scope) => scope.remember(text))),
  );
  expect(await Promise.all(scopes.map(listed))).toEqual(scopes.map(() => ["Rows", "Sails"]));
});

it("finishes, unasked, the work of scopes that made way", async () => {
  const store = memoryStore();
  const { annals } = await open(store, { embedder: toyEmbedder() });
  for (const scope of scopesOf(annals, 200)) await scope.remember("Sails");
  await eventually(async () => expect(await dueIn(store)).toEqual([]));
});

it("has idle() wait for a scope that makes way while it is being indexed", async () => {
  const store = memoryStore();
  await (await open(store, { clock: manualClock() })).ana.remember("Drives a car");
  const embedder = toyEmbedder();
  const hung = hangAfter(embedder, 0);
  const { annals } = await open(store, { embedder, clock: manualClock() });
  const idle = annals.idle();
  const signal = await hung;
  embedder.answer = embedder.answerWell;
  for (const scope of scopesOf(annals, 130)) await scope.coverage();
  expect(signal.aborted).toBe(true);
  await idle;
  expect(embedder.documents).toEqual(["Drives a car"]);
});

it("comes back to a scope that was unloaded while its embedder was down", async () => {
  const [store, clock, embedder] = [memoryStore(), manualClock(), toyEmbedder()];
  embedder.answer = () => Promise.reject(new Error("down"));
  const { annals } = await open(store, { embedder, clock });
  for (const scope of scopesOf(annals, 140)) await scope.remember("Sails");
  clock.advance(1000);
  await annals.idle();
  await annals.idle();
  expect(await dueIn(store)).toHaveLength(140);

  embedder.answer = embedder.answerWell;
  await eventually(async () => {
    clock.advance(20_000);
    expect(await dueIn(store)).toEqual([]);
  });
});

it("unloads a scope that has not been used for a while, and loads it again", async () => {
  const clock = manualClock();
  const { annals, ana } = await open(":memory:", { clock });
  await ana.remember("Sails");
  await annals.idle();
  for (const use of [() => ana.remember("Rows"), () => ana.recall("rows"), () => undefined]) {
    clock.advance(300_000);
    await use();
    await annals.idle();
    expect(clock.timers.size).toBe(2);
  }
  clock.advance(300_000);
  await annals.idle();
  // What is left is the engine's own.
  await eventually(() => expect(clock.timers.size).toBe(1));
  expect(await recalled(ana, "sails")).toEqual(["Sails"]);
});
