import { beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import type { DownloadProgress } from "../../src/index.ts";
import { platform } from "../../src/node-platform.ts";
import { openReranker } from "../../src/reranking.ts";
import { localHub, WEIGHTS } from "../embedders/local-hub.ts";
import { writeModel } from "../embedders/toy-model.ts";
import { scratchFolder } from "../files.ts";
import { convertedMsMarco } from "../rerankers/convert/ms-marco.ts";
import { testReranker } from "../rerankers/support.ts";

/** The example on the model's card, with the scores given there. */
const QUESTION = "How many people live in Berlin?";
const TEXTS = [
  "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
  "Berlin is well known for its museums.",
];
const SCORES = [8.607138, -4.320078];

describe("the default reranker's weights", () => {
  let converted: Awaited<ReturnType<typeof convertedMsMarco>>;
  beforeAll(async () => void (converted = await convertedMsMarco()));

  const fromFolder = async (form: keyof typeof converted) =>
    testReranker({ model: await writeModel(await scratchFolder(), converted[form]) });

  it("give the scores on the model's card", async () => {
    const rerank = await fromFolder("exact");
    expect(await rerank(QUESTION, TEXTS)).toEqual(SCORES.map((score) => expect.closeTo(score, 3)));
  });

  it("give nearly those in 8 bits, fetched by the default's name", async () => {
    await localHub(converted.quantised, "Xenova/ms-marco-MiniLM-L-6-v2");
    vi.stubEnv("ANNALS_MODEL_CACHE", await scratchFolder());
    const progress: DownloadProgress[] = [];
    const { reranker, close } = openReranker(platform, true, (step) => progress.push(step));
    onTestFinished(close!);

    const scores = await vi.waitFor(() => reranker.scores(QUESTION, TEXTS), { timeout: 60_000 });
    expect(scores).toEqual(SCORES.map((score) => expect.closeTo(score, 0)));
    const loadedBytes = converted.quantised[WEIGHTS]!.length;
    expect(progress.at(-1)).toMatchObject({ file: WEIGHTS, loadedBytes });
  });

  it("find the answer among forty messages, some of them empty, huge or unusual", async () => {
    const rerank = await fromFolder("quantised");
    const texts = Array.from({ length: 36 }, (_, i) => `I took the dog out ${i} times this week.`);
    texts.push("", "word ".repeat(50_000), "東京 🐕 \0 \ud800 ".repeat(500));
    texts.splice(17, 0, "We got a puppy last spring, and named him Rex.");

    const scores = await rerank("What is my dog's name?", texts);
    expect(scores.filter(Number.isFinite)).toHaveLength(40);
    expect(scores.indexOf(Math.max(...scores))).toBe(17);
  });
});
