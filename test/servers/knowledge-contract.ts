/** What every vector database must do as a Knowledge provider. The built-in runtime is the oracle. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { localKnowledge } from "../../src/adapters/agentpm/knowledge/index.ts";
import { modelSource } from "../../src/adapters/embedders/files/model-source.ts";
import { serverKnowledge } from "../../src/agentpm.ts";
import { HANDBOOK, install, type VectorFixture, writeKnowledge } from "../agentpm/packages.ts";
import { opened, routing, workspaceWith } from "../agentpm/workspaces.ts";
import { commandLine, scratchFolder } from "../cli/support.ts";
import { axisOf, toyModel, writeModel } from "../embedders/toy-model.ts";
import { bundleCli } from "../providers/bundled-cli.ts";

const SPACE = { provider: "garden", model: "five-axes", dimensions: 5, normalized: true };
export const NAME = "@garden/pets";

const unit = (values: number[]) => values.map((value) => value / Math.hypot(...values));
const scattered = (seed: number) => unit([1, 2, 3, 4, 5].map((axis) => Math.sin(seed * axis ** 2)));

/** Every third row has the same vector, so that ties outnumber what a search first asks for. */
export const pets = (count = 60, change: Partial<VectorFixture> = {}): VectorFixture => ({
  name: NAME,
  version: "1.0.0",
  embedding: SPACE,
  retrieval: { default_top_k: 4 },
  sources: [{ id: "vet", title: "The vet", uri: "file://vet.md", z: { a: null } }, { id: "bare" }],
  chunks: Array.from({ length: count }, (_, row) => ({
    id: `å ${count - row}`,
    source_id: row % 2 ? "vet" : "bare",
    text: `Advice ${row}: "quoted", back\\slash, \0, 🐈\n`,
    ...(row % 4 === 0 && { metadata: { z: [row, null], a: { deep: true } } }),
  })),
  vectors: Array.from({ length: count }, (_, row) =>
    row % 3 ? scattered(row) : [-0, 1e-42, 0.6, 0.8, 0],
  ),
  ...change,
});

/** A query is its own vector, as JSON. */
export const embeddings = {
  initialize: async () => ({ embedding_spaces: [SPACE] }),
  embed: async ({ text }: { text: string }): Promise<number[]> => JSON.parse(text),
};

export const requestOf = (vector = [0, 0, 0.6, 0.8, 0], options = {}) => ({
  package: NAME,
  version: "1.0.0",
  mode: "vector_query" as const,
  query: JSON.stringify(vector),
  ...options,
});

export const because = (words: string | RegExp) => ({
  ready: false,
  reason: typeof words === "string" ? expect.stringContaining(words) : expect.stringMatching(words),
});

export interface Place {
  readonly url: string;
  readonly env?: Record<string, string>;
}

export async function load({ url, env = {} }: Place, fixture, signal?: AbortSignal) {
  const annals = (await commandLine()).within({ env, ...(signal && { signal }) });
  const root = await workspaceWith([fixture]);
  return annals("knowledge", "load", fixture.name, "--workspace", root, "--store", url);
}

export async function loaded(place: Place, fixture: VectorFixture) {
  const { code, stdout, stderr } = await load(place, fixture);
  expect(code, stderr).toBe(0);
  return stdout;
}

const boundOf = async (fixture) => ({
  name: fixture.name,
  version: fixture.version,
  mode: fixture.documents ? ("context" as const) : ("vector" as const),
  description: "",
  root: install(await scratchFolder(), fixture),
});

function useEnv(env: Record<string, string> = {}) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

export async function serving({ url, env }: Place, fixture) {
  useEnv(env);
  const runtime = await serverKnowledge(url, { embeddings });
  onTestFinished(() => runtime.close());
  const offer = await runtime.initialize([await boundOf(fixture)]);
  return { runtime, offer, attested: offer.packages[0] };
}

export async function expectLocalAnswers(place: Place, fixture: VectorFixture) {
  const { runtime, attested } = await serving(place, fixture);
  const local = localKnowledge({ embed: async () => (text) => embeddings.embed({ text }) });
  expect([attested]).toEqual((await local.initialize([await boundOf(fixture)])).packages);
  expect(attested).toMatchObject({ ready: true, corpus: expect.stringMatching(/^sha256:/) });
  for (const vector of [[0, 0, 0.6, 0.8, 0], [0, 0, 1, 0, 0], scattered(7), scattered(0.5)])
    for (const options of [
      {},
      { top_k: 1, return_citations: false },
      { top_k: 25, score_threshold: 0.6 },
      { score_threshold: 2 },
      { top_k: 2 ** 40 },
    ]) {
      const request = requestOf(vector, { version: fixture.version, ...options });
      // As text, so that the order of keys counts too.
      expect(JSON.stringify(await runtime.retrieve(request))).toBe(
        JSON.stringify(await local.retrieve(request)),
      );
    }
}

export interface Subject extends Place {
  readonly secret: string;
  /** All that it holds, in a form that any write would change. */
  snapshot(): Promise<unknown>;
  /** Each acts on row 0, behind the provider's back. */
  readonly damage: Record<"remove" | "reword" | "move" | "copy", () => Promise<unknown>>;
}

const LOAD = `Run \`annals knowledge load ${NAME}\``;
const DAMAGE = [
  ["remove", "holds 59 chunks, and the package has 60"],
  ["copy", "holds 61 chunks, and the package has 60"],
  ["reword", "holds a chunk that is not the package's"],
  ["move", "holds a chunk that is not the package's"],
] as const;

/** `drivers` are package names: the one that it needs, and one that it must not load. */
export function knowledgeContract(
  newSubject: () => Promise<Subject>,
  drivers: { own: string; other: string },
) {
  it("answers as the built-in runtime does, and writes nothing to do so", async () => {
    const subject = await newSubject();
    expect(await loaded(subject, pets())).toContain(`Loaded ${NAME} 1.0.0 (60 chunks)`);
    const before = await subject.snapshot();
    await expectLocalAnswers(subject, pets());
    expect(await loaded(subject, pets())).toContain("already");
    expect(await subject.snapshot()).toEqual(before);
  });

  it("ranks by the dot product when the vectors are not quite of unit length", async () => {
    const subject = await newSubject();
    const vectors = pets().vectors.map((one, row) => one.map((x) => x * (1.2 - row / 150)));
    await loaded(subject, pets(60, { vectors }));
    await expectLocalAnswers(subject, pets(60, { vectors }));
  });

  it("is unavailable until it is loaded, and creates nothing", async () => {
    const subject = await newSubject();
    const before = await subject.snapshot();
    const { runtime, offer } = await serving(subject, pets());
    expect(offer).toMatchObject({ modes: [], packages: [because(`does not hold it. ${LOAD}`)] });
    await expect(runtime.retrieve(requestOf())).rejects.toMatchObject({
      details: { wireCode: "knowledge_unavailable" },
    });
    expect(await subject.snapshot()).toEqual(before);
  });

  it.each([
    ["version", { version: "1.0.1" }, "does not hold it"],
    ["owner", { name: "@other/pets" }, "does not hold it"],
    ["corpus", { sources: [{ id: "vet" }, { id: "bare" }] }, "with the corpus hash sha256:"],
    ["set of vectors", { vectors: pets().vectors.toReversed() }, "with the vectors hash sha256:"],
    ["model", { embedding: { ...SPACE, model: "other" } }, "with the embedding space"],
  ])("does not take another %s for the package", async (_, change, reason) => {
    const subject = await newSubject();
    await loaded(subject, pets(60, change));
    expect((await serving(subject, pets())).attested).toMatchObject(because(reason));
  });

  it.each(DAMAGE)("notices a row that others %s, and only a load mends it", async (how, reason) => {
    const subject = await newSubject();
    await loaded(subject, pets());
    const { runtime } = await serving(subject, pets());
    await subject.damage[how]();
    const damaged = await subject.snapshot();
    await expect(runtime.retrieve(requestOf())).rejects.toThrow(`${reason}. ${LOAD}`);
    expect((await serving(subject, pets())).attested).toMatchObject(because(`${reason}. ${LOAD}`));
    expect(await subject.snapshot()).toEqual(damaged);
    await loaded(subject, pets());
    expect((await runtime.retrieve(requestOf())).results).toHaveLength(4);
  });

  it("replaces a larger corpus, and leaves other versions alone", async () => {
    const subject = await newSubject();
    const next = pets(7, { version: "2.0.0" });
    for (const fixture of [pets(1200), next, pets()]) await loaded(subject, fixture);
    await expectLocalAnswers(subject, pets());
    await expectLocalAnswers(subject, next);
  });

  it.each([0, 1])("serves a corpus of %i chunks", async (count) => {
    const subject = await newSubject();
    await loaded(subject, pets(count));
    await expectLocalAnswers(subject, pets(count));
  });

  it("loads a folder under the name that it is given", async () => {
    const { url, env = {} } = await newSubject();
    const folder = writeKnowledge(await scratchFolder(), pets());
    const annals = (await commandLine()).within({ env: { ...env, ANNALS_STORE: url } });
    const { stdout } = await annals("--json", "knowledge", "load", folder, "--as", NAME);
    const { attested } = await serving({ url, env }, pets());
    expect(JSON.parse(stdout)).toMatchObject({ package: NAME, chunks: 60, changed: true });
    expect(attested).toMatchObject({ ready: true, corpus: JSON.parse(stdout).corpus });
  });

  it("refuses a package of documents, and one that is damaged", async () => {
    const subject = await newSubject();
    const before = await subject.snapshot();
    expect((await load(subject, HANDBOOK)).stderr).toContain("has documents and no vectors");
    expect((await serving(subject, HANDBOOK)).attested).toMatchObject(because("no vectors"));
    const short = await load(subject, pets(60, { vectors: [scattered(1)] }));
    expect(short).toMatchObject({ code: 1, stderr: expect.stringContaining("main.f32") });
    expect(await subject.snapshot()).toEqual(before);
  });

  it("serves a workspace as an object", async () => {
    const subject = await newSubject();
    await loaded(subject, pets());
    const { runtime: mine } = await serving(subject, pets());
    const workspace = await opened(await workspaceWith([pets()]), {
      config: routing("knowledge", NAME),
      providers: { knowledge: { mine } },
    });
    const knowledge = (await workspace.phase()).knowledge(NAME);
    expect(await knowledge.query(requestOf().query, { limit: 2 })).toMatchObject({
      citations: [{ chunk_id: "å 60" }, { chunk_id: "å 57", title: "The vet" }],
    });
  });

  describe("as a process", () => {
    let folder: string | undefined;
    let bundling: Promise<string> | undefined;
    const cli = () => (bundling ??= bundleCli((folder = mkdtempSync(join(tmpdir(), "annals-")))));
    afterAll(() => folder && rmSync(folder, { recursive: true, force: true }));

    it("tells our host what to load, and then answers as the built-in runtime does", async () => {
      const subject = await newSubject();
      const model = await writeModel(await scratchFolder(), toyModel());
      const embedding = { ...SPACE, model: modelSource({ model }).id };
      const fixture = pets(60, { embedding });
      const root = await workspaceWith([fixture]);
      const env = { ...subject.env, ANNALS_STORE: subject.url };
      useEnv(env);
      const hosting = async (...flags: string[]) => {
        const args = [await cli(), "provider", "knowledge", "--embedder", model, ...flags];
        const launch = { command: process.execPath, args, env: Object.keys(env) };
        const implementation = { type: "process", ...launch, startup_timeout_ms: 100_000 };
        return opened(root, { config: routing("knowledge", NAME, { implementation }) });
      };

      const report = await (await hosting()).preflight();
      expect(report.packages).toMatchObject([because(LOAD)]);
      const said = await loaded(subject, fixture);
      expect(JSON.stringify([report, said])).not.toContain(subject.secret);

      const remote = (await (await hosting("--store", subject.url)).phase()).knowledge(NAME);
      const local = (await (await opened(root)).phase()).knowledge(NAME);
      const { results, citations } = await local.query([...axisOf("dog")], { limit: 9 });
      expect(results).toHaveLength(9);
      expect(await remote.query("dog", { limit: 9 })).toMatchObject({ results, citations });
      await subject.damage.remove();
      await expect(remote.query("dog")).rejects.toThrow(LOAD);
    });

    it("loads its driver only when it is asked for", async () => {
      const { url, env } = await newSubject();
      const payload = { role: "knowledge", registry_id: "mine", protocol_version: 1, packages: [] };
      const frame = { protocol: "agentpm-service", version: 1, kind: "initialize", id: "1" };
      const input = `${JSON.stringify({ ...frame, service: "knowledge", method: "initialize", payload })}\n`;
      const modulesLoaded = async (store: string) => {
        const args = [await cli(), "provider", "knowledge", "--store", store];
        const options = { input, env: { ...env, NODE_DEBUG: "module" }, maxBuffer: 2 ** 28 };
        const { stdout, stderr } = spawnSync(process.execPath, args, options);
        expect(JSON.parse(stdout.toString())).toMatchObject({ kind: "initialized" });
        return Object.values(drivers).filter((name) => stderr.includes(`node_modules/${name}/`));
      };
      expect(await modulesLoaded(":memory:")).toEqual([]);
      expect(await modulesLoaded(url)).toEqual([drivers.own]);
    });
  });
}
