import { readdir, readFile, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { cachedModelFiles } from "../../src/adapters/embedders/files/model-cache.ts";
import type { DownloadProgress } from "../../src/domain/ports/embedder.ts";
import { scratchFolder } from "../files.ts";
import { testEmbedder, unavailable } from "./helpers.ts";
import { type Fault, localHub, MODEL, stall, WEIGHTS } from "./local-hub.ts";
import { axisOf, toyModel, writeModel } from "./toy-model.ts";

const cat = [axisOf("cat")];

async function given(content = toyModel()) {
  const hub = await localHub(content);
  const cacheDir = await scratchFolder();
  const progress: DownloadProgress[] = [];
  const onDownload = (step: DownloadProgress) => void progress.push(step);
  const open = (model = MODEL) => testEmbedder({ model, cacheDir, onDownload });
  const weightsFolder = () => readdir(join(cacheDir, MODEL, "onnx"));
  const untilWeightsFlow = () => vi.waitUntil(() => progress.at(-1)?.file === WEIGHTS, 30_000);
  return { hub, cacheDir, progress, open, weightsFolder, untilWeightsFlow };
}

describe("a hub model", () => {
  it("is fetched at the first embed, with progress, and never again", async () => {
    const { hub, progress, open } = await given();
    const embedder = open();
    expect(await embedder.embed([])).toEqual([]);
    expect(hub.requests).toEqual([]);

    expect(await Promise.all([embedder.embed(["cat"]), embedder.embed(["cat"])])).toEqual([
      cat,
      cat,
    ]);
    expect(await open().embed(["cat"])).toEqual(cat);

    expect(hub.requests).toEqual(Object.keys(hub.content));
    const size = hub.content[WEIGHTS]!.length;
    const last = { model: MODEL, file: WEIGHTS, loadedBytes: size, totalBytes: size };
    expect(progress.at(-1)).toEqual(last);
  });

  it("falls back to unquantised weights, and then works offline", async () => {
    const { hub, open } = await given(toyModel({ weights: "onnx/model.onnx" }));
    await open().embed(["cat"]);
    hub.stop();
    expect(await open().embed(["cat"])).toEqual(cat);
  });

  it("is kept where ANNALS_MODEL_CACHE says", async () => {
    const { cacheDir, weightsFolder } = await given();
    vi.stubEnv("ANNALS_MODEL_CACHE", cacheDir);
    await testEmbedder({ model: MODEL }).embed(["cat"]);
    expect(await weightsFolder()).toContain("model_quantized.onnx");
  });

  it("can be fetched by several embedders at once", async () => {
    const { open, weightsFolder } = await given();
    const results = await Promise.all([open(), open(), open()].map((each) => each.embed(["cat"])));
    expect(results).toEqual([cat, cat, cat]);
    expect(await weightsFolder()).toEqual(["model_quantized.onnx", "model_quantized.onnx.sha256"]);
  });

  it.each([WEIGHTS, "tokenizer.json"])("has %s fetched again if one bit flips", async (file) => {
    const { hub, cacheDir, open } = await given();
    await open().embed(["cat"]);
    const path = join(cacheDir, MODEL, file);
    const bytes = await readFile(path);
    bytes[bytes.length >> 1]! ^= 1;
    await writeFile(path, bytes);
    hub.requests.length = 0;

    expect(await open().embed(["cat"])).toEqual(cat);
    expect(hub.requests).toEqual([file]);
  });

  it("clears a killed process's partial file, but not a running one's", async () => {
    const { cacheDir, open, weightsFolder } = await given();
    const half = Buffer.from("half");
    const folder = join(cacheDir, MODEL, "onnx");
    await writeModel(folder, { "old.partial": half, "new.partial": half });
    await utimes(join(folder, "old.partial"), 0, 0);

    await open().embed(["cat"]);
    const partials = (await weightsFolder()).filter((name) => name.endsWith(".partial"));
    expect(partials).toEqual(["new.partial"]);
  });
});

describe("a download that fails", () => {
  const cutOff: Fault = (response, bytes) => {
    stall(response, bytes);
    response.socket?.end();
  };

  it.each<[string, Fault, RegExp]>([
    ["a server error", (response) => response.writeHead(503).end(), /HTTP 503.*HF_ENDPOINT/],
    ["a sign-in page", (response) => response.end("<html>Welcome"), /sign-in page/],
    ["an empty answer", (response) => response.end(), /cut short/],
    ["a dropped connection", cutOff, /model_quantized\.onnx could not be fetched/],
  ])("on %s keeps nothing of that file, and the next call tries again", async (_, fault, why) => {
    const { hub, open, weightsFolder } = await given();
    const embedder = open();
    hub.faults.set(WEIGHTS, fault);
    await expect(embedder.embed(["cat"])).rejects.toMatchObject(unavailable(why));
    expect(await weightsFolder()).toEqual([]);

    hub.faults.clear();
    expect(await embedder.embed(["cat"])).toEqual(cat);
  });

  it("says that the hub is unreachable, and recovers when it is back", async () => {
    const { hub, open } = await given();
    const embedder = open();
    hub.stop();
    const refused = unavailable(/ECONNREFUSED.*check the connection/);
    await expect(embedder.embed(["cat"])).rejects.toMatchObject(refused);

    await hub.restart();
    expect(await embedder.embed(["cat"])).toEqual(cat);
  });

  it("says that the hub has no such model", async () => {
    const { open } = await given();
    const unknown = unavailable(/toy\/typo.*Check the name/);
    await expect(open("toy/typo").embed(["cat"])).rejects.toMatchObject(unknown);
  });

  it("says that the cache cannot be written", async () => {
    const { cacheDir, open } = await given();
    await writeFile(join(cacheDir, "toy"), "a file, where a folder should go");
    const unwritable = unavailable(/could not be saved.*ANNALS_MODEL_CACHE/);
    await expect(open().embed(["cat"])).rejects.toMatchObject(unwritable);
  });

  it.each<[string, Fault]>([
    ["before it answers", () => {}],
    ["halfway", stall],
  ])("gives up on a hub that stalls %s", async (_, fault) => {
    const { hub, cacheDir } = await given();
    hub.faults.set("config.json", fault);
    const files = cachedModelFiles({
      model: MODEL,
      folder: cacheDir,
      endpoint: hub.endpoint,
      signal: new AbortController().signal,
      stallTimeoutMs: 200,
    });
    await expect(files).rejects.toThrow(/nothing came for 0.2 s/);
    expect(await readdir(cacheDir)).toEqual([]);
  });
});

describe("a download in progress", () => {
  it("goes on for others when one caller cancels", async () => {
    const { hub, open, untilWeightsFlow } = await given();
    let finish = () => {};
    hub.faults.set(WEIGHTS, (response, bytes) => {
      stall(response, bytes);
      finish = () => void response.end(bytes.subarray(bytes.length >> 1));
    });
    const embedder = open();
    const impatient = new AbortController();
    const leaving = embedder.embed(["dog"], { signal: impatient.signal });
    const staying = embedder.embed(["cat"]);
    await untilWeightsFlow();

    impatient.abort();
    await expect(leaving).rejects.toMatchObject({ code: "cancelled" });
    finish();
    expect(await staying).toEqual(cat);
  });

  it("stops when its last caller cancels", async () => {
    const { hub, open, weightsFolder, untilWeightsFlow } = await given();
    hub.faults.set(WEIGHTS, stall);
    const controller = new AbortController();
    const embedding = open().embed(["cat"], { signal: controller.signal });
    await untilWeightsFlow();

    controller.abort();
    await expect(embedding).rejects.toMatchObject({ code: "cancelled" });
    await expect.poll(weightsFolder, { timeout: 30_000 }).toEqual([]);
  });

  it("is cleaned up by the time close resolves", async () => {
    const { hub, open, weightsFolder, untilWeightsFlow } = await given();
    hub.faults.set(WEIGHTS, stall);
    const embedder = open();
    const failure = embedder.embed(["cat"]).catch((error: unknown) => error);
    await untilWeightsFlow();

    await embedder.close();
    expect(await weightsFolder()).toEqual([]);
    expect(await failure).toMatchObject({ code: "closed" });
  });
});
