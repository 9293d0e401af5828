import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, it, vi } from "vitest";
import {
  loadKnowledge,
  localKnowledge,
  queryByVector,
} from "../../src/adapters/agentpm/knowledge/index.ts";
import { ALMANAC, HANDBOOK, install, writeFile } from "./packages.ts";

const scratch = fs.mkdtempSync(join(tmpdir(), "annals-knowledge-"));
afterAll(() => fs.rmSync(scratch, { recursive: true }));

const installed = (fixture) => install(fs.mkdtempSync(join(scratch, "case-")), fixture);
const loaded = (fixture) => loadKnowledge(installed(fixture), fixture.name);
const idsOf = ({ results }) => results.map(({ chunk_id }) => chunk_id);
const failure = (wireCode: string, code: string) => ({ code, details: { wireCode } });
const refusal = (message: string) => ({
  code: "package_invalid",
  message: expect.stringContaining(message),
});

async function served(fixture, embedder?) {
  const { bound, corpus } = await loaded(fixture);
  const embed = vi.fn(async () => embedder);
  const runtime = localKnowledge({ embed });
  const capabilities = await runtime.initialize([bound]);
  const mode = bound.mode === "vector" ? "vector_query" : "context_document";
  const ask = (request) =>
    runtime.retrieve({ package: bound.name, version: bound.version, mode, ...request });
  return { bound, corpus, capabilities, embed, ask };
}

const FROST = "knowledge/docs/frost.md";
const [CHUNKS, VECTORS] = ["knowledge/chunks.jsonl", "knowledge/embeddings/main.f32"];
const METADATA = "knowledge/indexes/main/metadata.json";
const EAST = [1, 0, 0];

describe("loading", () => {
  // prettier-ignore
  it.each([
    [HANDBOOK, FROST, "2 °C", "3 °C", `documents[1].sha256 does not match ${FROST}`],
    [HANDBOOK, "agent.json", /"content_hash": "sha256:.{4}/, '"content_hash": "sha256:0000', "context.content_hash"],
    [HANDBOOK, "agent.json", '"document_count": 2', '"document_count": 3', "context.document_count"],
    [HANDBOOK, "agent.json", /"total_bytes": \d+/, '"total_bytes": 1', "context.total_bytes"],
    [HANDBOOK, "agent.json", "frost", "watering", "documents[1].path repeats"],
    [HANDBOOK, "agent.json", FROST, "../frost.md", "documents[1].path is invalid"],
    [HANDBOOK, "agent.json", '"mode": "context"', '"mode": "graph"', '"mode" of context or vector'],
    [ALMANAC, CHUNKS, "peas", "kale", "corpus.content_hash does not match"],
    [ALMANAC, "knowledge/sources.jsonl", "Spring", "Summer", "corpus.content_hash does not match"],
    [ALMANAC, "agent.json", /"vectors_hash": "sha256:.{4}/, '"vectors_hash": "sha256:0000', "vectors_hash"],
    [ALMANAC, "agent.json", '"embedding_id": "main"', '"embedding_id": "x"', "indexes[0].embedding_id"],
    [ALMANAC, "agent.json", "default_top_k", "top_k", "retrieval.top_k is not a known field"],
    [ALMANAC, METADATA, '"chunk_count": 4', '"chunk_count": 5', "metadata.json: chunk_count"],
    [ALMANAC, METADATA, "cosine", "dot", "metadata.json: metric"],
  ])("refuses an edit (case %#)", async (fixture, path, from, to, message) => {
    const root = installed(fixture);
    writeFile(root, path, fs.readFileSync(join(root, path), "utf8").replace(from, to));
    await expect(loadKnowledge(root, fixture.name)).rejects.toMatchObject(refusal(message));
  });

  const [first] = ALMANAC.chunks;
  it.each([
    [{ chunks: [first, first] }, 'chunks.jsonl, line 2: id repeats "compost"'],
    [{ chunks: [{ ...first, source_id: "winter" }] }, 'line 1: source_id names "winter"'],
    [{ chunks: [{ ...first, text: " " }] }, "line 1: text is invalid"],
    [{ chunks: "\n\n{oops\n" }, "chunks.jsonl, line 3 is not valid JSON"],
    [{ sources: [{ title: "A" }] }, "sources.jsonl, line 1: id is missing"],
    [{ vectors: [EAST] }, "main.f32 has 12 bytes, and 4 chunks of 3 f32 values take 48"],
    [{ vectors: [EAST, EAST, [NaN, 0, 0], EAST] }, "not finite in row 2"],
  ])("refuses a corpus with %j", (change, message) =>
    expect(loaded({ ...ALMANAC, ...change })).rejects.toMatchObject(refusal(message)),
  );

  it("pairs rows with chunks across a mark, CRLF and blank lines, without copying vectors", async () => {
    const chunks = `\uFEFF${ALMANAC.chunks.map((one) => JSON.stringify(one)).join("\r\n \r\n")}`;
    const { contents } = await loaded({ ...ALMANAC, chunks });
    const rows = [...contents.rows()];
    expect(rows.map(({ chunk }) => chunk)).toEqual(ALMANAC.chunks);
    expect([...contents.sources()]).toEqual(ALMANAC.sources);
    expect([...rows[1].vector]).toEqual(EAST);
    expect(rows[1].vector.buffer).toBe(contents.vectors.buffer);
  });
});

describe("documents", () => {
  it("serves those declared, and no others", async () => {
    const { ask, capabilities } = await served(HANDBOOK);
    expect(capabilities).toEqual({
      modes: ["context_document"],
      features: ["citations"],
      packages: [{ package: HANDBOOK.name, version: "1.0.0", ready: true }],
    });
    expect(await ask({ document: FROST })).toEqual({ content: HANDBOOK.documents[FROST] });
    for (const [request, expected] of [
      [{}, failure("missing_document", "invalid_input")],
      [{ document: "agent.json" }, failure("undeclared_document", "not_found")],
      [{ version: "2.0.0" }, failure("knowledge_unavailable", "package_unavailable")],
      [{ mode: "vector_query", query: "a" }, failure("missing_embedding_metadata", "unsupported")],
    ])
      await expect(ask(request)).rejects.toMatchObject(expected);
  });

  it("refuses one that changed or vanished after loading", async () => {
    const { ask, bound } = await served(HANDBOOK);
    const expected = failure("context_load_failed", "package_invalid");
    writeFile(bound.root, FROST, "Leave them out.");
    await expect(ask({ document: FROST })).rejects.toMatchObject(expected);
    fs.rmSync(join(bound.root, FROST));
    await expect(ask({ document: FROST })).rejects.toMatchObject(expected);
  });
});

describe("search", () => {
  it("embeds in the package's space, and cites what it finds", async () => {
    const { ask, embed, capabilities, corpus } = await served(ALMANAC, async () => EAST);
    expect(embed).toHaveBeenCalledExactlyOnceWith(ALMANAC.embedding);
    expect(capabilities.modes).toContain("vector_query");
    expect(corpus).toMatch(/^sha256:/);
    expect(capabilities.packages).toMatchObject([{ ready: true, corpus }]);
    const cited = { chunk_id: "sowing", source_id: "spring" };
    expect(await ask({ query: "peas", top_k: 1 })).toStrictEqual({
      results: [
        {
          ...cited,
          rank: 1,
          score: 1,
          source_title: "Spring",
          source_uri: "file://spring.md",
          text: "Sow peas in March.",
          chunk_metadata: { month: 3 },
          source_metadata: ALMANAC.sources[0],
        },
      ],
      citations: [{ ...cited, title: "Spring", uri: "file://spring.md" }],
    });
  });

  it("takes settings from the request, then the manifest, then the defaults", async () => {
    const almanac = await loaded(ALMANAC);
    expect(idsOf(queryByVector(almanac, EAST))).toEqual(["sowing", "thinning"]);
    expect(idsOf(queryByVector(almanac, EAST, { score_threshold: 0 }))).toHaveLength(3);
    expect(queryByVector(almanac, EAST, { return_citations: false }).citations).toBeUndefined();
    const plain = await loaded(corpusOf([-1, -1, -1, -1, -1, -1], { return_citations: false }));
    expect(idsOf(queryByVector(plain, EAST))).toEqual(["0", "1", "2", "3", "4"]);
    expect(queryByVector(plain, EAST).citations).toBeUndefined();
    expect(queryByVector(plain, EAST, { return_citations: true }).citations).toHaveLength(5);
  });

  it("agrees with a full sort, keeping ties in row order and scores at the threshold", async () => {
    const scores = Array.from({ length: 60 }, (_, row) => (((row * 37) % 21) - 10) / 10);
    const knowledge = await loaded(corpusOf(scores));
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 70 }), fc.constantFrom(...scores), (top_k, least) => {
        const expected = [...scores.keys()]
          .filter((row) => scores[row] >= least)
          .toSorted((a, b) => scores[b] - scores[a])
          .slice(0, top_k);
        const found = queryByVector(knowledge, EAST, { top_k, score_threshold: least });
        expect(idsOf(found)).toEqual(expected.map(String));
      }),
    );
  });

  it("answers from what it verified, whatever happens on disk or to an earlier answer", async () => {
    const { ask, bound } = await served(ALMANAC, async () => EAST);
    const first = await ask({ query: "peas" });
    const before = structuredClone(first);
    first.results[0].source_metadata.title = "Changed";
    for (const path of [CHUNKS, VECTORS]) writeFile(bound.root, path, "");
    expect(await ask({ query: "peas" })).toEqual(before);
  });

  it.each([[[1, 0]], [[2, 0, 0]], [[NaN, 0, 0]], [["1", 0, 0]], [null]])(
    "refuses the vector %j, from a caller or an embedder",
    async (vector) => {
      const almanac = await loaded(ALMANAC);
      await expect((async () => queryByVector(almanac, vector))()).rejects.toMatchObject(
        failure("embedding_space_mismatch", "invalid_input"),
      );
      const { ask } = await served(ALMANAC, async () => vector);
      await expect(ask({ query: "a" })).rejects.toMatchObject(
        failure("malformed_embedding_response", "provider_failed"),
      );
    },
  );

  it("refuses a bad request before embedding, and reports an embedder that fails", async () => {
    const embedder = vi.fn(() => Promise.reject(new Error("down")));
    const { ask } = await served(ALMANAC, embedder);
    await expect(ask({ query: " " })).rejects.toMatchObject(
      failure("missing_query", "invalid_input"),
    );
    for (const setting of [{ top_k: 0 }, { top_k: 1.5 }, { score_threshold: NaN }])
      await expect(ask({ query: "a", ...setting })).rejects.toMatchObject({
        code: "invalid_input",
      });
    expect(embedder).not.toHaveBeenCalled();
    await expect(ask({ query: "a" })).rejects.toMatchObject(
      failure("embedding_provider_failed", "provider_failed"),
    );
  });
});

describe("attestation", () => {
  const dot = { ...ALMANAC, embedding: { ...ALMANAC.embedding, metric: "dot" } };
  it.each([
    ["embedding_provider_unavailable", ALMANAC, undefined, "garden three-axes"],
    ["local_vector_query_failed", dot, async () => EAST, "normalized cosine"],
  ])("is not ready for what would be %s", async (wireCode, fixture, embedder, reason) => {
    const { capabilities, ask } = await served(fixture, embedder);
    expect(capabilities.modes).toEqual(["context_document"]);
    expect(capabilities.packages).toMatchObject([
      { ready: false, reason: expect.stringContaining(reason) },
    ]);
    await expect(ask({ query: "a" })).rejects.toMatchObject({ details: { wireCode } });
  });

  it("judges each package apart", async () => {
    const { bound } = await loaded(HANDBOOK);
    const { packages } = await localKnowledge().initialize([
      { ...bound, version: "2.0.0" },
      { ...bound, version: "3.0.0", root: undefined },
      { ...bound, version: "4.0.0", root: scratch },
      bound,
      bound,
    ]);
    expect(packages).toMatchObject([
      { ready: false, reason: expect.stringContaining("not 2.0.0") },
      { ready: false, reason: expect.stringContaining("no root") },
      { ready: false, reason: expect.stringContaining("agent.json is missing") },
      { ready: true },
    ]);
  });
});

/** Row by row, these are the scores of `EAST`. */
function corpusOf(scores: number[], retrieval?: object) {
  return {
    ...ALMANAC,
    retrieval,
    chunks: scores.map((_, row) => ({ id: String(row), source_id: "spring", text: "Weed." })),
    vectors: scores.map((score) => [score, Math.sqrt(1 - score ** 2), 0]),
  };
}
