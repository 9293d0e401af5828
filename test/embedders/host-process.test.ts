import { cp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, it } from "vitest";
import { ModelProcess } from "../../src/adapters/embedders/link/model-process.ts";
import { scratchFolder } from "../files.ts";
import { deno, embedderUrl, runProgram } from "./helpers.ts";
import { WEIGHTS } from "./local-hub.ts";
import { toyModel, writeModel } from "./toy-model.ts";

const runtimes = {
  Node: (script: string) => ["--import", "tsx", "--input-type=module", "--eval", script],
  Deno: (script: string) => [deno, "eval", script],
};

describe.each(Object.entries(runtimes))("a host on %s", (_, argumentsFor) => {
  async function host(body: string, content = toyModel()) {
    const model = await writeModel(await scratchFolder(), content);
    const script = `
      import { onDeviceEmbedder } from ${JSON.stringify(embedderUrl)};
      const open = () => onDeviceEmbedder({ model: ${JSON.stringify(model)} });
      const options = { purpose: "document", signal: new AbortController().signal };
      const show = async (embedder) => console.log((await embedder.embed(["cat"], options)).join());
      ${body}`;
    return runProgram(process.execPath, argumentsFor(script));
  }
  const cat = "0,0,1,0,0\n";

  it("stays up for each request, and exits when idle without a close", async () => {
    const body = "const embedder = open(); await show(embedder); await show(embedder);";
    expect(await host(body)).toEqual({ stdout: cat + cat, stderr: "" });
  });

  it("can close in the middle of work, open again and exit", async () => {
    const body = `
      for (const embedder of [open(), open()]) {
        await show(embedder);
        embedder.embed(Array(5000).fill("dog ".repeat(200)), options).catch(() => {});
        await embedder.close();
      }
      console.log("closed");`;
    expect(await host(body)).toEqual({ stdout: `${cat}${cat}closed\n`, stderr: "" });
  });

  it("has nothing printed when the model fails", async () => {
    const body = "await show(open()).catch((error) => console.log(error.code));";
    const damaged = { ...toyModel(), [WEIGHTS]: Buffer.from("damaged") };
    expect(await host(body, damaged)).toEqual({ stdout: "embedder_unavailable\n", stderr: "" });
  });
});

describe("a model's process", () => {
  async function firstRequest(write: (entry: string) => Promise<void>) {
    const folder = await writeModel(await scratchFolder(), toyModel());
    const entry = join(folder, "entry.cjs");
    await write(entry);
    const model = new ModelProcess(pathToFileURL(entry), {
      task: "embedding",
      files: { folder, weights: WEIGHTS },
    });
    return model.run({ texts: ["cat"] }, new AbortController().signal).finally(() => model.stop());
  }

  it("says so when the native runtime is not installed", async () => {
    const bundle = new URL("embedding-process.generated.cjs", embedderUrl);
    await expect(firstRequest((entry) => cp(bundle, entry))).rejects.toThrow(
      /ONNX runtime did not load.*Reinstall onnxruntime-node/,
    );
  });

  it("says so when Deno may not start it", async () => {
    const model = await writeModel(await scratchFolder(), toyModel());
    const script = join(model, "host.mjs");
    await writeFile(
      script,
      `import { onDeviceEmbedder } from ${JSON.stringify(embedderUrl)};
      const embedder = onDeviceEmbedder({ model: ${JSON.stringify(model)} });
      const { signal } = new AbortController();
      await embedder.embed(["cat"], { purpose: "query", signal }).catch((e) => console.log(e.message));
      await embedder.close();`,
    );
    const flags = ["-A", "--deny-run", "--config", "deno.json"];
    const { stdout } = await runProgram(process.execPath, [deno, "run", ...flags, script]);
    expect(stdout).toMatch(/could not start.*Allow this program/);
  });

  it("fails its requests when it dies", async () => {
    const dying = `process.on("message", () => process.exit(3));`;
    await expect(firstRequest((entry) => writeFile(entry, dying))).rejects.toThrow(/exit code 3/);
  });
});
