import { describe, expect, it } from "vitest";
import { memoryStore } from "../../src/index.ts";
import { hangAfter, toyEmbedder } from "./embedder.ts";
import { eventually, manualClock, open, range, recalled, scratchFolder } from "./support.ts";

const TEXTS = ["Drives a car", ...range(299).map((n) => `Note ${n}`)];
const byMeaning = async (scope) => (await recalled(scope, "automobile"))[0];

async function fill(store, embedder) {
  const { annals, ana } = await open(store, { embedder });
  await Promise.all(TEXTS.map((text) => ana.remember(text)));
  await annals.idle();
  await annals.close();
}

it("re-embeds for another width, then another model, newest first and resuming", async () => {
  const folder = scratchFolder();
  await fill(folder, toyEmbedder("first", 64));

  for (const [id, dimensions] of [
    ["first", 96],
    ["second", 96],
  ]) {
    const interrupted = toyEmbedder(id, dimensions);
    const hung = hangAfter(interrupted, 2);
    const before = await open(folder, { embedder: interrupted });
    expect((await before.ana.coverage()).semantic).toEqual({
      indexed: 0,
      total: 300,
      complete: false,
    });
    const signal = await hung;
    const { hits, coverage } = await before.ana.recall("car");
    expect(hits[0].text).toBe("Drives a car");
    expect(coverage).toMatchObject({
      lexical: { complete: true },
      semantic: { indexed: 128, complete: false },
      memories: { indexed: 128, complete: false },
    });
    expect(interrupted.documents).toEqual(TEXTS.slice(-128));
    // Only the old vectors hold it so far, and they must not be used.
    expect(await recalled(before.ana, "automobile")).not.toContain("Drives a car");
    await before.annals.close();
    expect(signal.aborted).toBe(true);

    const resumed = toyEmbedder(id, dimensions);
    const after = await open(folder, { embedder: resumed });
    await after.annals.idle();
    expect(resumed.documents).toEqual([...TEXTS.slice(-256, -128), ...TEXTS.slice(0, -256)]);
    expect((await after.ana.coverage()).semantic).toEqual({
      indexed: 300,
      total: 300,
      complete: true,
    });
    expect(await byMeaning(after.ana)).toBe("Drives a car");
    await after.annals.close();
  }

  const original = toyEmbedder("first", 64);
  const { annals, ana } = await open(folder, { embedder: original });
  await annals.idle();
  expect([await byMeaning(ana), original.documents]).toEqual(["Drives a car", []]);
});

describe.each([
  ["rejects", () => Promise.reject(new Error("no route")), "no route"],
  ["gives nothing", async () => undefined, "failed"],
  ["gives too few vectors", async () => [], "0 vectors"],
  ["gives another width", async (texts) => texts.map(() => new Float32Array(3)), "3 dimensions"],
  ["gives NaN", async (texts) => texts.map(() => new Float32Array(64).fill(NaN)), "not finite"],
  ["gives its texts back", async (texts) => texts, "dimensions"],
])("an embedder that %s", (_, answer, reason) => {
  const failing = { complete: false, cause: "failed", reason: expect.stringContaining(reason) };

  it("leaves words working, is named in coverage, and is tried again", async () => {
    const [clock, embedder] = [manualClock(), Object.assign(toyEmbedder(), { answer })];
    const { annals, ana } = await open(":memory:", { embedder, clock });
    await ana.remember("Drives a car");
    await annals.rebuild();
    await annals.idle();
    const { hits, coverage } = await ana.recall("car");
    expect(hits).toHaveLength(1);
    expect(coverage.semantic).toEqual({ indexed: 0, total: 1, ...failing });

    embedder.answer = embedder.answerWell;
    clock.advance(60_000);
    await eventually(async () =>
      expect((await ana.coverage()).semantic).toEqual({ indexed: 1, total: 1, complete: true }),
    );
    expect(await byMeaning(ana)).toBe("Drives a car");
  });

  it("costs a query only its meaning", async () => {
    const embedder = toyEmbedder();
    const { annals, ana } = await open(":memory:", { embedder });
    await ana.remember("Drives a car");
    await annals.idle();
    embedder.answer = answer;
    const { hits, coverage } = await ana.recall("car");
    expect(hits).toHaveLength(1);
    expect(coverage.semantic).toMatchObject(failing);
  });
});

describe("an embedder that hangs", () => {
  it("is named in coverage, given up on, and tried again", async () => {
    const [clock, embedder] = [manualClock(), toyEmbedder()];
    const hung = hangAfter(embedder, 0);
    const { annals, ana } = await open(":memory:", { embedder, clock });
    await ana.remember("Drives a car");
    const idle = annals.idle();
    const signal = await hung;
    clock.advance(30_000);
    expect((await ana.recall("car")).coverage.semantic.reason).toContain("waited over 30 s");
    expect([signal.aborted, await recalled(ana, "car")]).toEqual([false, ["Drives a car"]]);

    clock.advance(570_000);
    await idle;
    expect(signal.aborted).toBe(true);
    embedder.answer = embedder.answerWell;
    await annals.idle();
    expect((await ana.coverage()).semantic).toEqual({ indexed: 1, total: 1, complete: true });
  });

  it("does not hold up forgetting, and its late answer is dropped", async () => {
    const [store, embedder] = [memoryStore(), toyEmbedder()];
    const asked = new Promise((resolve) => {
      embedder.answer = (texts) =>
        new Promise((answer) => resolve(() => answer(embedder.answerWell(texts))));
    });
    const { annals, ana } = await open(store, { embedder });
    const [car] = await Promise.all([ana.remember("Drives a car"), ana.remember("Has a dog")]);
    const answerLate = await asked;
    embedder.answer = embedder.answerWell;
    await ana.forget(car.id);
    answerLate();
    await annals.idle();
    expect(embedder.documents).toEqual(["Drives a car", "Has a dog", "Has a dog"]);
    expect((await ana.coverage()).semantic).toEqual({ indexed: 1, total: 1, complete: true });
  });
});
