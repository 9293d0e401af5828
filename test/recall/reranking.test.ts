import { describe, expect, it, vi } from "vitest";
import { range } from "../engine/support.ts";
import { found, open, say } from "./support.ts";

/** Opens a scope in which "tea 0" is the oldest of many equal matches, and so ranks last. */
async function withTeas(rerank, { count = 5, ...more } = {}) {
  const reranker = { id: "taster", rerank: vi.fn(rerank), ...more };
  const { ana } = await open({ reranker });
  const teas = [];
  for (const n of range(count)) teas.push(await ana.remember(`tea ${n}`));
  return { ana, teas, reranker };
}

const liking =
  (liked, scale = 1) =>
  async (_, texts) =>
    texts.map((text) => scale * Number(text === liked));

describe("a reranker", () => {
  it.each([0.001, 1000])("lifts a hit from beyond the limit, on a scale of %d", async (scale) => {
    const { ana } = await withTeas(liking("tea 0", scale));
    const { hits, coverage } = await ana.recall("tea", { limit: 2 });
    expect(hits.map(({ text }) => text)).toEqual(["tea 0", "tea 4"]);
    expect(hits[0].score).toBeGreaterThan(hits[1].score);
    expect(hits[0].score).toBeLessThan(1);
    expect(coverage.reranker).toBeUndefined();
  });

  it("reads the best 30, and leaves the rest behind them", async () => {
    const { ana, reranker } = await withTeas(liking("tea 10"), { count: 40 });
    const texts = await found(ana, "tea", { limit: 50 });
    expect(reranker.rerank.mock.lastCall[1]).toHaveLength(30);
    expect([texts.length, texts[0], texts[30], texts[39]]).toEqual([
      40,
      "tea 10",
      "tea 9",
      "tea 0",
    ]);
  });

  it("is told who spoke, and shown nothing that is retired", async () => {
    const { ana, teas, reranker } = await withTeas(liking(""), { count: 1 });
    await ana.correct(teas[0].id, "tea, black");
    await say(ana, "c", { content: "More tea", author: "Ines" });
    await ana.recall("tea");
    expect(reranker.rerank.mock.lastCall[1].toSorted()).toEqual(["Ines: More tea", "tea, black"]);
  });

  it("serves nothing that was corrected or forgotten while it worked", async () => {
    const { ana, teas } = await withTeas(async (query, texts) => {
      await ana.correct(teas[0].id, "coffee");
      await ana.forget(teas[1].id);
      return liking("tea 0")(query, texts);
    });
    expect(await found(ana, "tea", { limit: 3 })).toEqual(["tea 4", "tea 3", "tea 2"]);
  });

  it("leaves the order as it was if it fails, and the coverage says why", async () => {
    const { ana } = await withTeas(() => Promise.reject(new Error("out of leaves")));
    const { hits, coverage } = await ana.context("tea");
    expect(hits.map(({ text }) => text)).toEqual(range(5).map((n) => `tea ${4 - n}`));
    expect(coverage.reranker).toEqual({
      cause: "failed",
      reason: 'The reranker "taster" failed: out of leaves.',
    });
  });

  it("is on record when it is remote", async () => {
    const destination = "https://rerank.example";
    const { ana, teas } = await withTeas(liking(""), { count: 2, destination });
    await ana.recall("tea");
    expect((await ana.egress()).items).toMatchObject([
      { purpose: "rerank", destination, memories: [teas[1].id, teas[0].id] },
    ]);
  });
});
