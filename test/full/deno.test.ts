import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { deno, runProgram } from "../embedders/helpers.ts";
import { MODEL, localHub } from "../embedders/local-hub.ts";
import { EXPECTED_RECALL, recallByMeaning } from "../embedders/recall-by-meaning.ts";
import { scratchFolder } from "../files.ts";

const source = (path: string) => new URL(`../../src/${path}`, import.meta.url).href;
const runOnDeno = (script: string) => runProgram(process.execPath, [deno, "eval", script]);

describe("on Deno, the source", () => {
  it("recalls by meaning from a SQLite store, and exits by itself", async () => {
    const store = await scratchFolder();
    const { stdout } = await runOnDeno(recallByMeaning(source("index.ts"), store));
    expect(stdout).toBe(EXPECTED_RECALL);
    expect(existsSync(join(store, "memory.sqlite3"))).toBe(true);
  });

  it("fetches a model once", async () => {
    const hub = await localHub();
    const options = JSON.stringify({ model: MODEL, cacheDir: await scratchFolder() });
    const script = `
      import { onDeviceEmbedder } from "${source("adapters/embedders/on-device.ts")}";
      const { signal } = new AbortController();
      const [vector] = await onDeviceEmbedder(${options}).embed(["cat"], { purpose: "query", signal });
      console.log(vector.join());`;

    expect((await runOnDeno(script)).stdout).toBe("0,0,1,0,0\n");
    expect((await runOnDeno(script)).stdout).toBe("0,0,1,0,0\n");
    expect(hub.requests).toEqual(Object.keys(hub.content));
  });
});
