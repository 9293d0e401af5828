/** `annals provider`, as another host sees it. The conformance suite covers its records. */
import { spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { modelSource } from "../../src/adapters/embedders/files/model-source.ts";
import { run } from "../../src/hosts/cli/run.ts";
import { ALMANAC, HANDBOOK, install, NOTEBOOK } from "../agentpm/packages.ts";
import { axisOf, toyModel, writeModel } from "../embedders/toy-model.ts";
import { scratchFolder } from "../files.ts";
import { bundleCli } from "./bundled-cli.ts";
import { converse, NOW } from "./support.ts";

const provider = (service: string, ...flags: string[]) =>
  converse(service, ({ input, output, log }) =>
    run(["provider", service, ...flags], {
      stdin: input,
      stdout: output,
      stderr: log,
      env: { ANNALS_STORE: ":memory:", ANNALS_EMBEDDER: "none" },
      signal: new AbortController().signal,
    }),
  );

async function toy() {
  const folder = await writeModel(await scratchFolder(), toyModel());
  const model = modelSource({ model: folder }).id;
  return { folder, space: { provider: "annals", model, dimensions: 5, normalized: true } };
}

describe("annals provider memory", () => {
  const notes = { package: NOTEBOOK.name, package_version: "1.0.0", space: "notes" };
  const bound = async () => ({
    ...notes,
    model: "collection",
    root: install(await scratchFolder(), NOTEBOOK),
    binding_scope: "global",
    scope_keys: ["user"],
    retrieval_modes: ["key", "semantic"],
    record_types: [],
  });
  const write = {
    ...notes,
    now: NOW,
    scope: { user: "u1" },
    space_model: "collection",
    record_type: "note",
    schema_version: "1.0.0",
    operation: "create",
    content: { text: "cat" },
  };

  it("advertises semantic reads only with a model that works", async () => {
    const host = provider("memory", "--embedder", await scratchFolder());
    const { ready, capabilities } = await host.initialize({ spaces: [await bound()] });
    expect(ready).toBe(true);
    expect(capabilities.retrieval_modes).toEqual(["key", "filter", "chronological", "full_text"]);
    expect(host.logged()).toContain("Semantic reads are not offered");
  });

  it.each([
    [{ root: null }, "came with no root"],
    [{ package_version: "2.0.0" }, "1.0.0, and not 2.0.0"],
    [{ space: "other" }, 'no space "other"'],
  ])("does not attest a package that is bound with %j", async (change, reason) => {
    const spaces = [{ ...(await bound()), ...change }];
    expect((await provider("memory").initialize({ spaces })).packages).toMatchObject([
      { ready: false, reason: expect.stringContaining(reason) },
    ]);
  });

  it("is not ready when its store cannot be opened", async () => {
    const file = join(await scratchFolder(), "file");
    writeFileSync(file, "");
    expect(await provider("memory", "--store", file).initialize()).toMatchObject({
      ready: false,
      error: { code: "store_unavailable" },
    });
  });

  it("prints only frames, keeps its store in the workspace and exits 0", async () => {
    const cwd = await scratchFolder();
    const head = { protocol: "agentpm-service", version: 1, service: "memory" };
    const writing = { ...head, kind: "request", method: "write" };
    const input = [
      { ...head, id: "1", kind: "initialize", payload: { spaces: [await bound()] } },
      { ...writing, id: "2", payload: { request: { ...write, content: {} } } },
      { ...writing, id: "3", payload: { request: write } },
    ].map((frame) => `${JSON.stringify(frame)}\n`);
    const main = await bundleCli(await scratchFolder());
    const args = [main, "provider", "memory", "--embedder", (await toy()).folder];
    const options = { cwd, env: {}, input: input.join(""), timeout: 100_000 };
    const { status, stdout } = spawnSync(process.execPath, args, options);
    expect(status).toBe(0);
    expect(JSON.parse(`[${String(stdout).trimEnd().replaceAll("\n", ",")}]`)).toMatchObject([
      {
        id: "1",
        result: { capabilities: { retrieval_modes: expect.arrayContaining(["semantic"]) } },
      },
      { id: "2", kind: "response", result: { ok: false, error: { code: "contract_violation" } } },
      { id: "3", kind: "response", result: { ok: true, embedding_requests: 1 } },
    ]);
    expect(existsSync(join(cwd, ".agentpm-state/annals/memory.sqlite3"))).toBe(true);
  });
});

describe("annals provider knowledge", () => {
  const bound = async (fixture) => ({
    name: fixture.name,
    version: fixture.version,
    mode: fixture.documents ? "context" : "vector",
    root: install(await scratchFolder(), fixture),
  });

  it("serves documents without a model, and advertises no more", async () => {
    const host = provider("knowledge");
    const packages = [await bound(HANDBOOK), await bound(ALMANAC)];
    expect(await host.initialize({ packages })).toMatchObject({
      modes: ["context_document"],
      packages: [{ ready: true }, { ready: false, reason: expect.stringContaining("three-axes") }],
    });
    const about = { package: HANDBOOK.name, version: "1.0.0", mode: "context_document" };
    const read = (document) => host.request("retrieve", { request: { ...about, document } });
    const [[document, content]] = Object.entries(HANDBOOK.documents);
    expect(await read(document)).toEqual({ ok: true, ...about, document, content });
    expect(await read("agent.json")).toMatchObject({
      ok: false,
      ...about,
      error: { code: "undeclared_document", retryable: false },
    });
    expect(await host.end()).toBe(0);
  });

  it("searches the packages that were embedded with its model, and attests no others", async () => {
    const { folder, space } = await toy();
    const pets = {
      ...ALMANAC,
      name: "@garden/pets",
      embedding: { ...space, provider: "another" },
      chunks: ["cat", "dog"].map((id) => ({ id, source_id: "spring", text: id })),
      vectors: [[...axisOf("cat")], [...axisOf("dog")]],
    };
    const host = provider("knowledge", "--embedder", folder);
    const packages = [await bound(pets), await bound(ALMANAC)];
    expect(await host.initialize({ packages })).toMatchObject({
      modes: ["context_document", "vector_query"],
      packages: [
        { ready: true, corpus: expect.stringMatching(/^sha256:/) },
        { ready: false, reason: expect.stringContaining(`embeds with ${space.model}`) },
      ],
    });
    const request = { package: pets.name, version: "1.0.0", mode: "vector_query", query: "dog" };
    expect(await host.request("retrieve", { request })).toMatchObject({
      ok: true,
      ...request,
      results: [{ rank: 1, score: 1, chunk_id: "dog" }],
      citations: [{ chunk_id: "dog", source_id: "spring", title: "Spring" }],
    });
  });
});

describe("annals provider embedding", () => {
  it("advertises its model's space, and embeds in it", async () => {
    const { folder, space } = await toy();
    const host = provider("embedding", "--embedder", folder);
    const spaces = [space, { ...space, provider: "mine" }];
    expect((await host.initialize()).embedding_spaces).toEqual(spaces);
    for (const each of spaces)
      expect((await host.request("embed", { ...each, text: "cat" })).vector).toEqual([
        ...axisOf("cat"),
      ]);
    // This model has no token for an empty text.
    expect(await host.request("embed", { ...space, text: "" })).toMatchObject({ ok: false });
    expect(await host.end()).toBe(0);
  });

  it("is not ready without a model", async () => {
    expect(await provider("embedding").initialize()).toMatchObject({
      ready: false,
      error: { code: "embedding_provider_unavailable" },
    });
  });
});
