import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { modelSource } from "../../src/adapters/embedders/files/model-source.ts";
import { DEFAULT_MODEL } from "../../src/adapters/embedders/on-device.ts";
import type { DownloadProgress } from "../../src/domain/ports/embedder.ts";
import { embedderUrl, runProgram, testEmbedder } from "../embedders/helpers.ts";
import { scratchFolder } from "../files.ts";

const similarity = (a: Float32Array, b: Float32Array) =>
  a.reduce((sum, value, i) => sum + value * b[i]!, 0);

const facts = ["I moved to Bergen in May.", "My dog is called Rex.", "Peanuts make me ill."];

/** About a minute of work. */
const backlog = Array<string>(5_000).fill(facts.join(" ").repeat(6));

async function warmEmbedder() {
  const embedder = testEmbedder({ model: DEFAULT_MODEL });
  await embedder.embed(["warm"]);
  return embedder;
}

describe("the default model", () => {
  beforeAll(async () => {
    await modelSource({ model: DEFAULT_MODEL }).files(new AbortController().signal);
  });

  it("puts a question nearest to its answer, with no word in common", async () => {
    const embedder = await warmEmbedder();
    const documents = await embedder.embed(facts);
    const questions = ["Which Norwegian city?", "pet name", "food allergies"];
    const nearest = (await embedder.embed(questions, { purpose: "query" })).map((query) => {
      const scores = documents.map((document) => similarity(query, document));
      return scores.indexOf(Math.max(...scores));
    });
    expect(nearest).toEqual([0, 1, 2]);
  });

  it("gives a unit vector for empty, long and unusual text", async () => {
    const embedder = await warmEmbedder();
    const vectors = await embedder.embed(["", "word ".repeat(5_000), "東京 🐕 \0 \ud800"]);
    expect(vectors.map((vector) => vector.length)).toEqual([384, 384, 384]);
    for (const vector of vectors) expect(similarity(vector, vector)).toBeCloseTo(1, 4);
  });

  it("has the same id and vectors from the hub and from a folder", async () => {
    const cacheDir = await scratchFolder();
    const progress: DownloadProgress[] = [];
    const onDownload = (step: DownloadProgress) => void progress.push(step);
    const fromHub = testEmbedder({ model: DEFAULT_MODEL, cacheDir, onDownload });
    const expected = await fromHub.embed(facts);
    expect(progress.at(-1)?.loadedBytes).toBeGreaterThan(20e6);

    const fromFolder = testEmbedder({ model: join(cacheDir, DEFAULT_MODEL) });
    expect(fromFolder.id).toBe(fromHub.id);
    expect(await fromFolder.embed(facts)).toEqual(expected);
  });

  it("answers a query during a backlog, and drops the backlog when it is cancelled", async () => {
    const embedder = await warmEmbedder();
    const controller = new AbortController();
    const started = performance.now();
    const documents = embedder.embed(backlog, { signal: controller.signal });
    await embedder.embed(["Where do I live?"], { purpose: "query" });

    controller.abort();
    await expect(documents).rejects.toMatchObject({ code: "cancelled" });
    await embedder.embed(facts);
    expect(performance.now() - started).toBeLessThan(10_000);
  });

  it("keeps working when another embedder closes in mid-inference", async () => {
    const [busy, other] = await Promise.all([warmEmbedder(), warmEmbedder()]);
    const expected = await other.embed(facts);
    const interrupted = busy.embed(backlog).catch((error: unknown) => error);
    await busy.embed(["under way"], { purpose: "query" });
    await busy.close();

    expect(await interrupted).toMatchObject({ code: "closed" });
    expect(await other.embed(facts)).toEqual(expected);
  });

  it("lets its host exit cleanly in mid-inference", async () => {
    const script = `
      import { DEFAULT_MODEL, onDeviceEmbedder } from ${JSON.stringify(embedderUrl)};
      const embedder = onDeviceEmbedder({ model: DEFAULT_MODEL });
      const { signal } = new AbortController();
      embedder.embed(Array(5000).fill("word ".repeat(100)), { purpose: "document", signal });
      await embedder.embed(["under way"], { purpose: "query", signal });
      process.exit(0);`;
    const args = ["--import", "tsx", "--input-type=module", "--eval", script];
    expect(await runProgram(process.execPath, args)).toEqual({ stdout: "", stderr: "" });
  });
});
