import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { processMemory } from "../../src/agentpm/providers.ts";
import { OnDeviceEmbeddings } from "../../src/hosts/provider/on-device.ts";
import { ownMemory } from "../../src/hosts/provider/own-memory.ts";
import { memoryStore } from "../../src/index.ts";
import { memoryConformance, strictMemory } from "../../src/testing/index.ts";
import { toyModel, writeModel } from "../embedders/toy-model.ts";
import { inProject } from "../files.ts";
import { bundleCli } from "./bundled-cli.ts";
import { launchOf } from "./support.ts";

const folder = mkdtempSync(join(tmpdir(), "annals-providers-"));
const model = join(folder, "model");
let embeddings: OnDeviceEmbeddings;
beforeAll(async () => {
  embeddings = new OnDeviceEmbeddings(await writeModel(model, toyModel()), 100_000);
});
afterAll(async () => {
  await embeddings.close();
  rmSync(folder, { recursive: true, force: true });
});

const builtIn = (store, more = {}) => ownMemory({ store, embeddings, warn() {}, ...more });

/** Starting takes far longer than a check, so a runtime lives on until a check restarts it. */
function keptOpen(open) {
  let kept;
  afterAll(() => kept?.runtime.close());
  return () => {
    let opened = 0;
    return async () => {
      if (opened++ > 0) await kept.runtime.close();
      if (opened > 1 || !kept) kept = { runtime: open() };
      const initialize = (spaces) => (kept.offer ??= kept.runtime.initialize(spaces));
      return { ...kept.runtime, initialize, close: undefined };
    };
  };
}

const store = memoryStore();
const flags = ["--store", join(folder, "served"), "--embedder", model];
const served = {
  command: process.execPath,
  args: [await bundleCli(folder), "provider", "memory", ...flags],
  startupTimeoutMs: 100_000,
};

describe.each([
  ["in process, on the in-memory store", () => builtIn(store)],
  ["as `annals provider memory` on SQLite, under the strict host", () => strictMemory(served)],
])("the built-in runtime %s", (_, open) => {
  for (const { name, run } of memoryConformance(keptOpen(open), { folder }))
    it(name, () => expect(run()).resolves.toEqual({}));
});

describe("the Python example", () => {
  const args = [inProject("examples/python-provider/provider.py"), join(folder, "python.sqlite3")];
  describe.each([
    ["our host", keptOpen(() => processMemory(launchOf("python3", args)))],
    ["the strict host", keptOpen(() => strictMemory({ command: "python3", args }))],
  ])("under %s", (_, factory) => {
    it("passes what it advertises, and the rest is skipped with the reason", async () => {
      const outcomes = {};
      for (const { name, run } of memoryConformance(factory, { folder, trustsHost: true }))
        outcomes[name] = (await run()).skipped ?? "passed";
      expect(outcomes).toMatchObject({
        "keeps one document, whatever its type": "passed",
        "keeps versions, spaces and scopes apart": "passed",
        "reads a collection in the order it was created": "passed",
        "filters by the exact contract": "The runtime does not advertise filter reads.",
        "keeps state over a restart": "The runtime does not advertise durable_trigger_state.",
        "refuses what the contract does not allow": "The runtime leaves this to its host.",
      });
    });
  });
});

const changing = (method: string, change) => (runtime) => ({
  [method]: (request) => runtime[method]({ ...request, ...change(request) }),
});

it.each([
  [
    "reads its own clock",
    "creates a record",
    changing("write", () => ({ now: new Date().toISOString() })),
  ],
  ["ignores filters", "filters by", changing("read", () => ({ filter: {} }))],
  ["has a default limit", "has no limit", changing("read", () => ({ limit: 100 }))],
  ["mixes versions", "keeps versions", changing("count", () => ({ package_version: "1.0.0" }))],
  [
    "ignores preconditions",
    "commits only while",
    changing("commitLifecycle", () => ({ trigger_precondition: undefined })),
  ],
  [
    "ignores sources' hashes",
    "refuses a commit",
    changing("commitLifecycle", () => ({ expected_sources: [] })),
  ],
  [
    "commits in two steps",
    "undoes all",
    (runtime) => ({
      async commitLifecycle(request) {
        await runtime.commitLifecycle({ ...request, source_mutations: [] });
        return runtime.commitLifecycle({ ...request, output_writes: [] });
      },
    }),
  ],
  ["forgets at a restart", "keeps records and ordinals", () => ({})],
])("the suite fails a runtime that %s", async (_, check, breaking) => {
  const checks = memoryConformance(() => () => {
    const runtime = builtIn(memoryStore());
    return { ...runtime, ...breaking(runtime) };
  });
  await expect(checks.find(({ name }) => name.startsWith(check)).run()).rejects.toThrow(
    /: expected/,
  );
});
