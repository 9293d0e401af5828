import fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/cl100k_base";
import { describe, expect, it, onTestFinished } from "vitest";
import { memoryStore, openAnnals } from "../../src/index.ts";
import { platform } from "../../src/node-platform.ts";
import { openOn } from "../../src/open.ts";
import { mostTokensIn } from "../../src/projections/recall/tokens.ts";
import { simulatedClock } from "../../src/testing/simulated-clock.ts";
import { toyEmbedder } from "../engine/embedder.ts";
import { withoutLearning } from "../without-learning.ts";

const plain = memoryStore();
const store = { ...plain, blobs: { ...plain.blobs, batchBytes: 32 * 1024 } };
const options = { store, embedder: false, ...withoutLearning };

const writer = await openAnnals(options);
await writer.scope({ user: "ana" }).observe({
  conversation: "c",
  messages: Array.from({ length: 3000 }, (_, n) => ({
    id: `m${n}`,
    role: "user",
    author: n < 10 ? "Old" : "New",
    content: `Ferry note code${n}`,
  })),
});
await writer.idle();
await writer.close();

async function reopened() {
  const clock = simulatedClock();
  const annals = await openOn({ ...platform, answersEarly: true }, { ...options, clock });
  onTestFinished(() => annals.close());
  return { annals, clock, ana: annals.scope({ user: "ana" }) };
}

describe("an engine that answers early", () => {
  it("answers from the newest batch, says so, and has the rest for the next search", async () => {
    const { ana } = await reopened();
    const { hits, coverage } = await ana.recall("code2999");
    expect(hits[0].messageId).toBe("m2999");
    expect(coverage.lexical).toMatchObject({ total: 3000, complete: false });
    expect((await ana.recall("code2999")).coverage.lexical.complete).toBe(true);
  });

  it.each([
    ["a word", "ferry code3", {}],
    ["any hit", "ferry", { filter: { author: "Old" } }],
  ])("waits for the older batches if the newest lacks %s", async (_what, query, conditions) => {
    const { hits, coverage } = await (await reopened()).ana.recall(query, conditions);
    expect([hits[0].author, coverage.lexical.complete]).toEqual(["Old", true]);
  });

  it("loads the rest unasked, and waits for it once the host has awaited idle()", async () => {
    const waited = await reopened();
    waited.clock.advance(1000);
    const idled = await reopened();
    await idled.annals.idle();
    for (const { ana } of [waited, idled])
      expect((await ana.recall("code2999")).coverage.lexical.complete).toBe(true);
  });

  it("keeps searching by meaning after an erasure has had its vectors rewritten", async () => {
    const settings = { ...options, store: memoryStore(), embedder: toyEmbedder("wide", 4096) };
    const first = await openAnnals(settings);
    const texts = ["Owns a canine", ...Array.from({ length: 700 }, (_, n) => `Note ${n}`)];
    const saved = await Promise.all(
      texts.map((text) => first.scope({ user: "ana" }).remember(text)),
    );
    await first.idle();
    await first.close();

    const annals = await openOn({ ...platform, answersEarly: true }, settings);
    onTestFinished(() => annals.close());
    const ana = annals.scope({ user: "ana" });
    expect((await ana.recall("dog")).coverage.semantic.cause).toBe("loading");
    await expect.poll(async () => (await ana.recall("dog")).hits[0]?.text).toBe("Owns a canine");
    await ana.forget(saved[1].id);
    expect((await ana.recall("dog")).hits[0]?.text).toBe("Owns a canine");
  });

  it("never counts fewer tokens without the vocabulary than with it", () => {
    const word = fc.oneof(
      fc.string(),
      fc.string({ unit: "grapheme" }),
      fc.lorem(),
      fc.uuid(),
      fc.base64String(),
    );
    const line = fc.array(word, { minLength: 12 }).map((words) => words.join(" "));
    fc.assert(
      fc.property(line, (text) => {
        expect(mostTokensIn(text)).toBeGreaterThanOrEqual(countTokens(text));
      }),
    );
  });
});
