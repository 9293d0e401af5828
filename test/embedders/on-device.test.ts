import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { DEFAULT_MODEL } from "../../src/adapters/embedders/on-device.ts";
import { batchesByLength } from "../../src/adapters/embedders/tasks/batches.ts";
import { scratchFolder } from "../files.ts";
import { testEmbedder, unavailable } from "./helpers.ts";
import { WEIGHTS } from "./local-hub.ts";
import { axisOf, toyModel, writeModel } from "./toy-model.ts";

const open = async (content = toyModel()) =>
  testEmbedder({ model: await writeModel(await scratchFolder(), content) });

const backlog = Array.from({ length: 3_000 }, () => "dog ".repeat(200));

describe("embedding", () => {
  it("returns vectors in the order of the texts, untouched by padding", async () => {
    const embedder = await open();
    const words = Array.from({ length: 100 }, (_, i) => ["cat", "dog", "fish"][i % 3]!);
    const texts = words.map((word, i) => `${word} `.repeat(1 + ((i * 7) % 40)));
    expect(await embedder.embed(texts)).toEqual(words.map(axisOf));
  });

  it("averages over the tokens and normalises", async () => {
    const embedder = await open(toyModel({ scale: 9 }));
    const [vector] = await embedder.embed(["cat cat cat dog dog dog dog"]);
    expect([...vector!]).toEqual([0, 0, expect.closeTo(0.6), expect.closeTo(0.8), 0]);
  });

  it("reads the first 512 tokens of a longer text", async () => {
    const embedder = await open();
    const text = "cat ".repeat(512) + "dog ".repeat(1_000_000);
    expect(await embedder.embed([text])).toEqual([axisOf("cat")]);
  });

  it("answers a query before the documents that were queued first", async () => {
    const embedder = await open();
    const finished: string[] = [];
    await Promise.all([
      ...backlog
        .slice(0, 20)
        .map((text) => embedder.embed([text]).then(() => finished.push("doc"))),
      embedder.embed(["cat"], { purpose: "query" }).then(() => finished.push("query")),
    ]);
    expect(finished.indexOf("query")).toBeLessThan(10);
  });

  it("cancels one request and serves the next", async () => {
    const embedder = await open();
    await embedder.embed(["cat"]);
    const controller = new AbortController();
    const cancelled = embedder.embed(backlog, { signal: controller.signal });
    controller.abort();

    await expect(cancelled).rejects.toMatchObject({ code: "cancelled" });
    const late = embedder.embed(["cat"], { signal: controller.signal });
    await expect(late).rejects.toMatchObject({ code: "cancelled" });
    expect(await embedder.embed(["fish"])).toEqual([axisOf("fish")]);
  });

  it("refuses pending and later requests once closed", async () => {
    const embedder = await open();
    await embedder.embed(["cat"]);
    const pending = embedder.embed(backlog).catch((error: unknown) => error);
    await embedder.close();

    expect(await pending).toMatchObject({ code: "closed" });
    await expect(embedder.embed(["cat"])).rejects.toMatchObject({ code: "closed" });
  });

  it("batches texts of like length, and a long one alone", () => {
    const texts = ["x".repeat(2_000), "b", "x ".repeat(120), "a", "longer ".repeat(121)];
    const positions = [...batchesByLength(texts)].map((batch) => batch.map((at) => at.position));
    expect(positions).toEqual([[1, 3], [2, 4], [0]]);
  });
});

describe("a model folder", () => {
  it("is named when it is missing, and used once it is there", async () => {
    const folder = join(await scratchFolder(), "my model");
    const embedder = testEmbedder({ model: folder });
    await expect(embedder.embed(["cat"])).rejects.toMatchObject(
      unavailable(/no folder .*my model/),
    );

    await writeModel(folder, toyModel());
    expect(await embedder.embed(["cat"])).toEqual([axisOf("cat")]);
  });

  it("has its missing files listed", async () => {
    const embedder = await open({ "config.json": Buffer.from("{}") });
    const lacking = unavailable(/lacks tokenizer_config\.json, tokenizer\.json, onnx\//);
    await expect(embedder.embed(["cat"])).rejects.toMatchObject(lacking);
  });

  it.each([WEIGHTS, "tokenizer.json"])("works once a damaged %s is replaced", async (file) => {
    const damaged = { ...toyModel(), [file]: Buffer.from("damaged") };
    const folder = await writeModel(await scratchFolder(), damaged);
    const embedder = testEmbedder({ model: folder });
    const unloadable = unavailable(/did not load.*Replace them/);
    await expect(embedder.embed(["cat"])).rejects.toMatchObject(unloadable);

    await writeModel(folder, toyModel());
    expect(await embedder.embed(["cat"])).toEqual([axisOf("cat")]);
  });
});

describe("the id", () => {
  it("of a hub model is its name", () => {
    expect(testEmbedder({ model: DEFAULT_MODEL }).id).toBe(DEFAULT_MODEL);
  });

  it("of a folder follows its content, not its path", async () => {
    const [one, copy, other] = [await open(), await open(), await open(toyModel({ scale: 2 }))];
    expect(one.id).toMatch(/^folder-[0-9a-f]{16}$/);
    expect(copy.id).toBe(one.id);
    expect(other.id).not.toBe(one.id);
  });
});
