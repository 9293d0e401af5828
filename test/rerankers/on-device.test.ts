import { describe, expect, it } from "vitest";
import { deno, embedderUrl, runProgram } from "../embedders/helpers.ts";
import { toyModel, writeModel } from "../embedders/toy-model.ts";
import { scratchFolder } from "../files.ts";
import { testReranker, unavailable } from "./support.ts";
import { toyCrossEncoder, WHOLE_PAIR, WORTH } from "./toy-cross-encoder.ts";

const folderOf = async (content = toyCrossEncoder()) => writeModel(await scratchFolder(), content);

describe("the on-device reranker", () => {
  it("scores the query with each text, in the order given, across batches", async () => {
    const rerank = testReranker({ model: await folderOf() });
    const counts = Array.from({ length: 50 }, (_, i) => (i * 7) % 50);
    const texts = counts.map((count) => "cat ".repeat(count));
    expect(await rerank("dog", texts)).toEqual(counts.map((n) => WHOLE_PAIR + WORTH.dog + n));
    expect(await rerank("dog", [])).toEqual([]);
  });

  it("fills the model's window, and keeps room for the text and the separators", async () => {
    const rerank = testReranker({ model: await folderOf() });
    const texts = ["cat ".repeat(100_000), "cat"];
    const scores = (dogs: number, cats: number[]) =>
      cats.map((count) => WHOLE_PAIR + dogs * WORTH.dog + count);
    expect(await rerank("dog", texts)).toEqual(scores(1, [512 - 3 - 1, 1]));
    expect(await rerank("dog ".repeat(5000), texts)).toEqual(scores(128, [512 - 3 - 128, 1]));
  });

  it.each([
    ["an embedding model", toyModel(), /reranking model .* not a cross-encoder/],
    ["a model of several labels", toyCrossEncoder({ labels: 3 }), /3 scores for a text/],
    ["an incomplete folder", {}, /lacks config\.json/],
  ])("says what is wrong with %s", async (_, content, why) => {
    const rerank = testReranker({ model: await folderOf(content) });
    await expect(rerank("dog", ["cat"])).rejects.toMatchObject(unavailable(why));
  });

  it.each([
    ["Node", ["--import", "tsx", "--input-type=module", "--eval"]],
    ["Deno", [deno, "eval"]],
  ])("lets a host on %s exit without a close", async (_, args) => {
    const script = `
      import { onDeviceReranker } from ${JSON.stringify(embedderUrl)};
      const reranker = onDeviceReranker({ model: ${JSON.stringify(await folderOf())} });
      console.log((await reranker.rerank("", ["cat"], new AbortController())).join());`;
    expect(await runProgram(process.execPath, [...args, script])).toEqual({
      stdout: `${WHOLE_PAIR + 1}\n`,
      stderr: "",
    });
  });
});
