import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { DEFAULT_MODEL, onDeviceEmbedder } from "../../src/adapters/embedders/on-device.ts";
import { launch, openTab, servePage } from "./harness.ts";
import { modelFolder } from "./model.ts";

const HUB_FOLDER = `https://huggingface.co/${DEFAULT_MODEL}/resolve/main/`;
const WEIGHTS = "onnx/model_quantized.onnx";
const INDEX_HTML = { contentType: "text/html", body: "<!doctype html><title>App</title>" };
const LEAST_POLICY =
  "default-src 'none'; img-src data:; connect-src 'self' https://huggingface.co; worker-src blob:; script-src 'self' 'unsafe-inline'";

const SCRIPT = `
  import { browserEmbedder } from "./src/adapters/embedders/in-browser.ts";
  export const progress = [];
  export function use(model) {
    window.embedder = browserEmbedder({ model, onDownload: (step) => progress.push(step) });
    return embedder.id;
  }
  export const embed = (texts, purpose = "document", signal = new AbortController().signal) =>
    embedder.embed(texts, { purpose, signal }).then(
      (vectors) => vectors.map((vector) => [...vector]),
      ({ code, message }) => ({ code, message }),
    );
  export const cached = async () => (await (await caches.open("annals-models")).keys()).length;`;

let browser, folder;

beforeAll(async () => {
  [browser, folder] = await Promise.all([launch(), modelFolder()]);
});
afterAll(() => browser.close());

/** The hub is played from local files, and nothing else off this machine is answered. */
async function open(model, { policy = `${LEAST_POLICY} 'wasm-unsafe-eval'` } = {}) {
  const body = `<meta http-equiv="Content-Security-Policy" content="${policy}">`;
  const server = await servePage(SCRIPT, { body, folders: { "/model/": folder } });
  const context = await browser.newContext();
  onTestFinished(() => context.close().then(() => server.close()));
  const outside: string[] = [];
  await context.route(/^https:/, (route) => {
    const url = route.request().url();
    outside.push(url);
    const headers = { "access-control-allow-origin": "*" };
    return url.startsWith(HUB_FOLDER)
      ? route.fulfill({ headers, path: join(folder, url.slice(HUB_FOLDER.length)) })
      : route.fulfill({ headers, status: 401 });
  });
  const tab = await openTab(context, server.url);
  return { tab, context, outside, id: await tab.evaluate((name) => use(name), model) };
}

const embedOne = (tab, purpose = "document") =>
  tab.evaluate((why) => embed(["Hello."], why), purpose);
const ONE_VECTOR = [expect.objectContaining({ length: 384 })];
const cosine = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

describe("with a folder that the host serves", () => {
  it("gives the vectors that Node gives, and asks no other host", async () => {
    const texts = [
      "I moved to Bergen in May.",
      "",
      "Blåbærsyltetøy 🫐 東京",
      "Rain again. ".repeat(400),
    ];
    const node = onDeviceEmbedder({ model: folder });
    onTestFinished(() => node.close());
    const expected = await node.embed(texts, {
      purpose: "document",
      signal: new AbortController().signal,
    });

    const { tab, outside } = await open("/model/");
    const vectors = await tab.evaluate((all) => embed(all), texts);
    expect(vectors).toHaveLength(texts.length);
    vectors.forEach((vector, i) => expect(cosine(vector, expected[i])).toBeGreaterThan(0.995));
    expect(outside).toEqual([]);
    expect(tab.errors).toEqual([]);
  });

  it("warms up, answers a query ahead of documents, cancels and closes", async () => {
    const { tab } = await open("./model");
    expect(await tab.evaluate(() => embedder.warmUp())).toBe(false);
    await expect.poll(() => tab.evaluate(() => embedder.warmUp()), { timeout: 60_000 }).toBe(true);

    const codes = await tab.evaluate(async () => {
      const backlog = Array.from({ length: 5000 }, (_, i) => `Note ${i}. `.repeat(20));
      const controller = new AbortController();
      const [first, second] = [embed(backlog, "document", controller.signal), embed(backlog)];
      const [vector] = await embed(["Where do I live?"], "query");
      controller.abort();
      await embedder.close();
      return [vector.length, (await first).code, (await second).code, (await embed(["a"])).code];
    });
    expect(codes).toEqual([384, "cancelled", "closed", "closed"]);
  });

  it("sees through index.html, tells queries why, and recovers", async () => {
    const { tab, context } = await open("/model");
    await context.route("**/model/onnx/*", (route) => route.fulfill(INDEX_HTML));
    const failure = await embedOne(tab);
    expect(failure.code).toBe("embedder_unavailable");
    expect(failure.message).toMatch(/\/model does not serve onnx\/model_quantized.onnx.*web page/);
    expect(await tab.evaluate(() => cached())).toBe(0);

    let workers = 0;
    tab.on("worker", () => workers++);
    for (let query = 0; query < 20; query++) {
      expect(await tab.evaluate(() => embedder.warmUp())).toBe(true);
      expect(await embedOne(tab, "query")).toEqual(failure);
    }
    expect(workers).toBeLessThan(5);

    await context.unroute("**/model/onnx/*");
    await expect.poll(() => embedOne(tab, "query"), { timeout: 60_000 }).toEqual(ONE_VECTOR);
  });

  it("keeps nothing of a model that does not load", async () => {
    const { tab, context } = await open("/model");
    const body = (await readFile(join(folder, WEIGHTS))).subarray(0, 100_000);
    await context.route(`**/${WEIGHTS}`, (route) => route.fulfill({ body }));
    expect((await embedOne(tab)).message).toMatch(/did not load.*complete ONNX export/);
    expect(await tab.evaluate(() => cached())).toBe(0);
  });

  it("works when the cache is full", async () => {
    const { tab, context } = await open("/model");
    const devtools = await context.newCDPSession(tab);
    const { origin } = new URL(tab.url());
    await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 2_000_000 });
    expect(await embedOne(tab)).toEqual(ONE_VECTOR);
    expect(await tab.evaluate(() => cached())).toBe(3);
  });

  it("works where there is no Cache API", async () => {
    const { tab } = await open("/model");
    await tab.evaluate(() => {
      window.Blob = class extends Blob {
        constructor(parts, options) {
          super(["delete WorkerGlobalScope.prototype.caches;", ...parts], options);
        }
      };
    });
    expect(await embedOne(tab)).toEqual(ONE_VECTOR);
    expect(await tab.evaluate(() => cached())).toBe(0);
  });

  it("gives one folder one id, and refuses an address with a password", async () => {
    const { tab, id } = await open("/model");
    expect(await tab.evaluate(() => use(`${location.origin}/model/`))).toBe(id);
    expect(await tab.evaluate(() => use("/model?v=2"))).not.toBe(id);
    await expect(tab.evaluate(() => use("https://ana:secret@localhost/m"))).rejects.toThrow(
      /no user name or password/,
    );
  });
});

describe("with the hub", () => {
  it("downloads the default model once, with progress", async () => {
    const { tab, outside, id } = await open(undefined);
    expect(id).toBe(DEFAULT_MODEL);
    const vectors = await embedOne(tab);
    expect(vectors).toEqual(ONE_VECTOR);
    const { length } = await readFile(join(folder, WEIGHTS));
    expect(await tab.evaluate(() => progress.at(-1))).toEqual({
      model: DEFAULT_MODEL,
      file: WEIGHTS,
      loadedBytes: length,
      totalBytes: length,
    });

    await tab.reload();
    await tab.evaluate(() => use());
    expect(await embedOne(tab)).toEqual(vectors);
    expect(outside).toHaveLength(4);
  });

  it("says when it has no such model", async () => {
    const { tab } = await open("nobody/nothing");
    expect((await embedOne(tab)).message).toMatch(/nobody\/nothing.*hub has no public config.json/);
  });

  it("downloads nothing for a page that forbids WebAssembly", async () => {
    const { tab, outside } = await open(undefined, { policy: LEAST_POLICY });
    expect((await embedOne(tab)).message).toContain("'wasm-unsafe-eval'");
    expect(outside).toEqual([]);
  });
});
