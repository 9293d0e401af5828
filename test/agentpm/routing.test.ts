import { once } from "node:events";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import type { WorkspaceOptions } from "../../src/agentpm.ts";
import { ALLOTMENT, ALMANAC, HANDBOOK, NOTEBOOK } from "./packages.ts";
import { axes, joinTexts, opened, routing, stubProcess, workspaceWith } from "./workspaces.ts";

const FROST = "knowledge/docs/frost.md";
const NOTE = { content: { text: "Lift the stones" } };
const because = (words: string) => ({ ready: false, reason: expect.stringContaining(words) });

afterEach(() => void vi.unstubAllEnvs());

async function hosting(packages: Parameters<typeof workspaceWith>[0], options: WorkspaceOptions) {
  const root = await workspaceWith(packages);
  const workspace = await opened(root, { store: undefined, ...options });
  const phase = await workspace.phase(undefined, { runDue: false });
  const { packages: report, warnings } = await workspace.preflight();
  const hasLocalState = () => existsSync(join(root, ".agentpm-state"));
  return { root, phase, report, warnings, hasLocalState };
}

const memoryObject = (attested = {}, offered = {}) => ({
  initialize: async () => ({
    descriptor: {
      space_models: ["document", "collection", "sequence"] as const,
      retrieval_modes: ["key", "chronological"] as const,
      retention_actions: ["delete", "archive"] as const,
      constraints: ["append_only"] as const,
      capacity: true,
      durable_trigger_state: true,
      atomic_batches: true,
      ...offered,
    },
    packages: [{ package: NOTEBOOK.name, version: "1.0.0", ready: true, ...attested }],
  }),
  count: async () => ({ count: 7 }),
  read: vi.fn(),
  write: vi.fn(),
  loadOperationState: vi.fn(),
  storeOperationState: vi.fn(),
  commitLifecycle: vi.fn(),
});

const notebookOn = (mine: ReturnType<typeof memoryObject>, entry?: object) =>
  hosting([NOTEBOOK], {
    config: routing("memory", NOTEBOOK.name, entry),
    providers: { memory: { mine } },
  });

describe("memory", () => {
  it("goes to a process if it is mapped, and otherwise to the built-in runtime", async () => {
    const config = routing("memory", NOTEBOOK.name, stubProcess());
    const { phase, report } = await hosting([NOTEBOOK, ALLOTMENT], { config });
    expect(report).toMatchObject([
      { name: ALLOTMENT.name, runtime: "local", ready: true },
      { name: NOTEBOOK.name, runtime: "mine", ready: true },
    ]);
    expect(await phase.memory(NOTEBOOK.name).count("notes")).toBe(42);
    expect(await phase.memory(ALLOTMENT.name).count("tasks")).toBe(0);
  });

  it("goes to an object in place of the config's process", async () => {
    const { phase, hasLocalState } = await notebookOn(memoryObject(), stubProcess());
    expect(await phase.memory(NOTEBOOK.name).count("notes")).toBe(7);
    expect(hasLocalState()).toBe(false);
  });

  it("shows a provider only valid content, without what may not be stored", async () => {
    const mine = memoryObject();
    mine.write.mockRejectedValue(new Error("The disk is full"));
    const memory = (await notebookOn(mine)).phase.memory(NOTEBOOK.name);
    await expect(memory.write("notes", { content: {} })).rejects.toMatchObject({
      code: "contract_violation",
    });
    await expect(
      memory.write("notes", { content: { text: "a", gate_code: "1234" } }),
    ).rejects.toThrow("The disk is full");
    expect(mine.write.mock.calls.map(([{ content }]) => content)).toEqual([{ text: "a" }]);
  });

  it("offers only the spaces and modes that its runtime supports", async () => {
    const { phase, report } = await notebookOn(memoryObject({}, { capacity: false }));
    expect(report[0]!.spaces).toMatchObject([
      { name: "current", ready: true },
      { name: "notes", ...because("needs capacity"), modes: ["key", "chronological"] },
      { name: "diary", ready: true },
    ]);
    await expect(phase.memory(NOTEBOOK.name).write("notes", NOTE)).rejects.toMatchObject({
      code: "unsupported",
    });
  });

  it("runs no operation on a runtime without atomic batches", async () => {
    const config = routing("memory", ALLOTMENT.name, stubProcess());
    const { phase, report } = await hosting([ALLOTMENT], { config, generate: joinTexts });
    expect(report[0]!.operations.at(-1)).toMatchObject(because("atomic_batches"));
    expect((await phase.memory(ALLOTMENT.name).run("clear_plot")).status).toBe("unsupported");
  });

  it("warns of a route for a package that is not bound", async () => {
    const { warnings } = await hosting([ALLOTMENT], { config: routing("memory", "@garden/typo") });
    expect(warnings).toEqual([expect.stringContaining("maps @garden/typo, which is not bound")]);
  });
});

describe("a mapped runtime never falls back to local", () => {
  const mapped = (entry?: object) => ({ config: routing("memory", NOTEBOOK.name, entry) });
  const attesting = (attested: object) => ({
    ...mapped(),
    providers: { memory: { mine: memoryObject(attested) } },
  });

  it.each([
    [
      "is missing",
      { config: { version: 1, memory: { packages: { [NOTEBOOK.name]: { runtime: "mine" } } } } },
    ],
    ["give it in code", mapped()],
    ["there is no command", mapped(stubProcess("sound", { command: "./absent" }))],
    ["ready", mapped(stubProcess("unready"))],
    ["does not attest", attesting({ version: "2.0.0" })],
    ["does not attest", attesting({ package: "@garden/other" })],
    ["Not migrated", attesting({ ready: false, reason: "Not migrated" })],
  ])("when preflight says: %s", async (words, options) => {
    const { phase, report, hasLocalState } = await hosting([NOTEBOOK], options);
    expect(report).toMatchObject([{ runtime: "mine", ...because(words) }]);
    await expect(phase.memory(NOTEBOOK.name).write("notes", NOTE)).rejects.toMatchObject({
      code: expect.stringMatching(/^(package_unavailable|provider_failed)$/),
    });
    expect(hasLocalState()).toBe(false);
  });

  it.each(["dies", "babbles"])("when its process %s, and is then restarted", async (manner) => {
    const entry = stubProcess(manner, { restart: { backoff_ms: 0 } });
    const { phase, hasLocalState } = await hosting([NOTEBOOK], mapped(entry));
    const memory = phase.memory(NOTEBOOK.name);
    await expect(memory.write("notes", NOTE)).rejects.toMatchObject({ code: "provider_failed" });
    expect(await memory.count("notes")).toBe(42);
    expect(hasLocalState()).toBe(false);
  });

  it("when its process or its object hangs", async () => {
    const entry = stubProcess("hangs", { request_timeout_ms: 50, restart: { max_attempts: 0 } });
    const mine = memoryObject();
    mine.write.mockReturnValue(new Promise(() => {}));
    for (const host of [await hosting([NOTEBOOK], mapped(entry)), await notebookOn(mine, entry)]) {
      await expect(host.phase.memory(NOTEBOOK.name).write("notes", NOTE)).rejects.toMatchObject({
        code: "provider_failed",
        message: expect.stringContaining("50 ms"),
      });
      expect(host.hasLocalState()).toBe(false);
    }
  });
});

describe("knowledge", () => {
  it("is served locally unless it is mapped", async () => {
    const { phase } = await hosting([HANDBOOK], {});
    expect(await phase.knowledge(HANDBOOK.name).document(FROST)).toBe(HANDBOOK.documents[FROST]);
  });

  it("goes to a process, which gets only the variables that are named", async () => {
    vi.stubEnv("GARDEN_NAMED", "1").stubEnv("GARDEN_UNNAMED", "1");
    const entry = stubProcess("sound", { env: ["GARDEN_NAMED"] });
    const config = routing("knowledge", HANDBOOK.name, entry);
    const { root, phase } = await hosting([HANDBOOK], { config });
    const { cwd, env } = JSON.parse(await phase.knowledge(HANDBOOK.name).document(FROST));
    expect(env.filter((name: string) => name.startsWith("GARDEN_"))).toEqual(["GARDEN_NAMED"]);
    expect(cwd).toBe(realpathSync(root));
  });

  it("does not fall back when its process is down", async () => {
    const config = routing("knowledge", HANDBOOK.name, stubProcess("unready"));
    const { phase, report } = await hosting([HANDBOOK], { config });
    expect(report).toMatchObject([{ runtime: "mine", ready: false }]);
    await expect(phase.knowledge(HANDBOOK.name).document(FROST)).rejects.toThrow('"mine"');
  });

  it("goes to an object only if that attests the package's corpus", async () => {
    const root = await workspaceWith([ALMANAC]);
    const manifest = join(root, ".agentpm/knowledge/garden/almanac/1.0.0/agent.json");
    const hit = { rank: 1, score: 0.9, chunk_id: "remote", source_id: "spring" };
    const retrieve = vi.fn(async () => ({ results: [hit] }));
    async function attesting(corpus: string) {
      const packages = [{ package: ALMANAC.name, version: "1.0.0", ready: true, corpus }];
      const initialize = async () => ({ modes: ["vector_query"] as const, features: [], packages });
      const config = routing("knowledge", ALMANAC.name);
      const providers = { knowledge: { mine: { initialize, retrieve } } };
      return (await (await opened(root, { config, providers })).phase()).knowledge(ALMANAC.name);
    }
    await expect((await attesting("sha256:0")).query("peas")).rejects.toThrow("attests the corpus");

    const almanac = await attesting(
      JSON.parse(readFileSync(manifest, "utf8")).knowledge.corpus.content_hash,
    );
    expect((await almanac.query("peas")).results).toEqual([hit]);
    expect(retrieve).toHaveBeenCalledExactlyOnceWith(
      expect.objectContaining({ query: "peas", top_k: 3, score_threshold: 0.7 }),
    );
    await expect(almanac.query([1, 0, 0])).rejects.toMatchObject({ code: "unsupported" });
  });
});

describe("embeddings", () => {
  const garden = axes({ provider: "garden", model: "three-axes" });
  const knowledge = {
    embedding_matches: [{ match: ALMANAC.embedding, embedding_provider: "garden" }],
  };
  const semantic = { embedding_provider: "garden", model: "three-axes", dimensions: 3 };
  const config = { version: 1, knowledge, memory: { local: { semantic } } };
  const launching = (manner: string) => ({
    config: { ...config, providers: { embeddings: { garden: stubProcess(manner) } } },
  });
  const inCode = (provider: typeof garden) => ({
    config,
    providers: { embeddings: { garden: provider } },
  });

  it.each([
    ["a process", launching("sound")],
    ["an object", inCode(garden)],
  ])("come from %s, for memory and for knowledge", async (_, options) => {
    const { phase, report } = await hosting([NOTEBOOK, ALMANAC], options);
    expect(report[0]!.spaces[1]!.modes).toContain("semantic");
    const memory = phase.memory(NOTEBOOK.name);
    await memory.write("notes", NOTE);
    await memory.write("notes", { content: { text: "Water the beans" } });
    const { records } = await memory.read("notes", { mode: "semantic", query: "rock", limit: 1 });
    expect(records).toMatchObject([NOTE]);
    const { citations } = await phase.knowledge(ALMANAC.name).query("rock");
    expect(citations.map(({ chunk_id }) => chunk_id)).toEqual(["sowing", "thinning"]);
  });

  it.each([
    ["none is named", { providers: { embeddings: { garden } } }],
    ["it is missing", { config }],
    ["it is not ready", launching("unready")],
    ["it has another model", inCode(axes({ provider: "garden", model: "other" }))],
  ])("are not advertised when %s", async (_, options) => {
    const { phase, report, warnings } = await hosting([NOTEBOOK, ALMANAC], options);
    expect(report).toMatchObject([{ ready: true }, { name: ALMANAC.name, ready: false }]);
    expect(report[0]!.spaces[1]!.modes).toEqual(["key", "filter", "chronological", "full_text"]);
    expect(warnings).toEqual([expect.stringContaining("has no semantic reads")]);
    await expect(
      phase.memory(NOTEBOOK.name).read("notes", { mode: "semantic", query: "rock" }),
    ).rejects.toMatchObject({ code: "unsupported" });
    expect((await phase.knowledge(ALMANAC.name).query([1, 0, 0])).results).toHaveLength(2);
  });
});

describe("generated content", () => {
  const config = { version: 1, model: { provider: "mine", model: "any" } };
  const launching = { ...config, providers: { models: { mine: stubProcess() } } };
  const model = { generate: async () => ({ text: "From the object" }) };

  async function planned(options: WorkspaceOptions) {
    const { phase, report } = await hosting([ALLOTMENT], { store: ":memory:", ...options });
    const memory = phase.memory(ALLOTMENT.name);
    await memory.write("visits", NOTE);
    const { status, reason: outcome } = await memory.run("plan_tasks");
    const texts = (await memory.read("tasks")).records.map(({ content }) => Object(content).text);
    return {
      status,
      outcome,
      texts,
      ...report[0]!.operations.find(({ name }) => name === "plan_tasks"),
    };
  }

  it.each([
    ["a process", { config: launching }, "From the process"],
    ["a provider object", { config, providers: { models: { mine: model } } }, "From the object"],
    ["a model, over the config", { config: launching, model }, "From the object"],
    ["a function, over a model", { model, generate: joinTexts }, "Lift the stones"],
  ])("comes from %s", async (_, options, text) => {
    expect(await planned(options)).toMatchObject({
      ready: true,
      status: "completed",
      texts: [text],
    });
  });

  it("comes from the server that the config names, which gets no vendor's key", async () => {
    vi.stubEnv("OPENAI_API_KEY", "only-for-openai");
    const headers: unknown[] = [];
    const server = createServer((request, response) => {
      headers.push(request.headers);
      const choice = { finish_reason: "stop", message: { content: '{"text":"From the server"}' } };
      response.setHeader("content-type", "application/json");
      response.end(JSON.stringify({ choices: [choice] }));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const options = { base_url: `http://127.0.0.1:${Object(server.address()).port}/v1` };
    const served = { version: 1, model: { provider: "openai", model: "any", options } };
    expect((await planned({ config: served })).texts).toEqual(["From the server"]);
    expect(JSON.stringify(headers)).not.toContain("only-for-openai");
  });

  it.each([
    ["Configure a model", {}],
    ["Configure a model", { config: launching, model: false as const }],
    ["is not in providers.models", { config }],
  ])("is unsupported when preflight says: %s", async (words, options) => {
    expect(await planned(options)).toMatchObject({
      ...because(words),
      status: "unsupported",
      outcome: expect.stringContaining(words),
      texts: [],
    });
  });
});
