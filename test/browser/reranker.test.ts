import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { writeModel } from "../embedders/toy-model.ts";
import { scratchFolder } from "../files.ts";
import { unavailable } from "../rerankers/support.ts";
import { toyCrossEncoder, WHOLE_PAIR, WORTH } from "../rerankers/toy-cross-encoder.ts";
import { launch, openTab, servePage } from "./harness.ts";

const SCRIPT = `
  import { platform } from "./src/browser-platform.ts";
  import { openReranker } from "./src/reranking.ts";
  export const use = (model) => void (window.opened = openReranker(platform, model));
  export const scores = (query, texts) =>
    opened.reranker.scores(query, texts).catch(({ name, code, message }) => ({ name, code, message }));`;

let browser;

beforeAll(async () => void (browser = await launch()));
afterAll(() => browser.close());

async function open(model) {
  const folder = await writeModel(await scratchFolder(), toyCrossEncoder());
  const server = await servePage(SCRIPT, { folders: { "/model/": folder } });
  const context = await browser.newContext();
  onTestFinished(() => context.close().then(() => server.close()));
  const tab = await openTab(context, server.url);
  await tab.evaluate((name) => use(name), model);
  return { tab, rerank: () => tab.evaluate(() => scores("dog", ["cat cat", "cat"])) };
}

describe("the on-device reranker in a page", () => {
  it("keeps no search waiting while it loads, then scores, and closes", async () => {
    const { tab, rerank } = await open("/model");
    expect(await rerank()).toEqual(unavailable(/still downloading or loading/));
    const expected = [2, 1].map((cats) => WHOLE_PAIR + WORTH.dog + cats);
    await expect.poll(rerank, { timeout: 60_000 }).toEqual(expected);

    await tab.evaluate(() => opened.close());
    expect(await rerank()).toMatchObject({ code: "closed" });
    expect(tab.errors).toEqual([]);
  });

  it("says why a model cannot be had", async () => {
    const { rerank } = await open("/model/missing");
    const why = /reranking model .* does not serve config\.json/;
    await expect.poll(rerank, { timeout: 60_000 }).toEqual(unavailable(why));
  });
});
