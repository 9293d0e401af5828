import { describe, expect, it, vi } from "vitest";
import { semanticOver } from "../../src/actors/records/semantic.ts";
import { openSqliteStore } from "../../src/adapters/stores/sqlite/index.ts";
import { streamOf } from "../../src/domain/keys.ts";
import { memoryStore } from "../../src/index.ts";
import { range, refusal, scratchFolder } from "../engine/support.ts";
import { openDesk, to } from "./support.ts";
import { ANA, harnessFile, hash } from "./tables-support.ts";

const SPACE = { provider: "toy", model: "compass", dimensions: 2, normalized: true };
const directionOf = async ({ text }) =>
  text.includes("north") ? [0, 1] : text.includes("between") ? [0.6, 0.8] : [1, 0];

async function openCompass(store) {
  const embed = vi.fn(directionOf);
  const clock = { now: () => new Date() };
  const semantic = semanticOver({ store, provider: { embed }, space: SPACE, clock });
  const desk = await openDesk(store, { semantic });
  const ask = (query) => desk.memory.read(to("notes", { mode: "semantic", query }));
  const commits = vi.spyOn(store.blobs, "commit");
  const held = async () => {
    const names = new Set(commits.mock.calls.flatMap(([{ put = [] }]) => [...new Map(put).keys()]));
    const vectors = [...names].filter((name) => String(name).startsWith("vector:"));
    const blobs = await Promise.all(
      vectors.map((name) => store.blobs.get(streamOf(ANA), "records", name)),
    );
    const rows = (await store.sql?.("SELECT 1 FROM memory_vectors", [])) ?? [];
    return blobs.filter(Boolean).length + rows.length;
  };
  return { ...desk, embed, ask, held };
}

const textsOf = ({ records }) => records.map(({ content }) => content.text);

describe.each([
  ["SQLite", () => openSqliteStore(scratchFolder())],
  ["memory", async () => memoryStore()],
])("semantic reads in %s", (_, newStore) => {
  it("rank by cosine over canonical content, and follow updates, archives and deletes", async () => {
    const { memory, create, embed, ask, held } = await openCompass(await newStore());
    const east = await create("notes", "east");
    const north = await create("notes", "north");
    await create("notes", "", { content: { text: "between", a: 1 } });
    expect(embed).toHaveBeenLastCalledWith({ ...SPACE, text: '{"a":1,"text":"between"}' });
    const result = await ask("north");
    expect(textsOf(result)).toEqual(["north", "between", "east"]);
    expect(result).toMatchObject({ embedding_requests: 1, vectors_pending: 0 });

    await memory.write(to("notes", { operation: "archive", record_id: north.id }));
    await memory.write(
      to("notes", { operation: "update", record_id: east.id, content: { text: "north now" } }),
    );
    expect([textsOf(await ask("north")), await held()]).toEqual([["north now", "between"], 2]);
    await memory.write(to("notes", { operation: "delete", record_id: east.id }));
    expect(await held()).toBe(1);
  });

  it("embed no record again in another engine, and keep no vector of a forgotten scope", async () => {
    const store = await newStore();
    const first = await openCompass(store);
    await first.create("notes", "north");
    const second = await openCompass(store);
    expect(await second.ask("north")).toMatchObject({
      vectors_materialized: 0,
      vectors_pending: 0,
    });
    await second.annals.forgetScopes({ user: "ana" });
    expect(await first.held()).toBe(0);
  });

  it("let writes stand while the provider is down, and catch up 32 at a time", async () => {
    const { memory, embed, ask } = await openCompass(await newStore());
    embed.mockRejectedValue(new Error("down"));
    for (const n of range(35)) {
      const written = await memory.write(
        to("notes", { operation: "create", content: { text: `${n}` } }),
      );
      expect(written.semantic_embedding_error).toContain("down");
    }
    expect(await refusal(ask("north"))).toMatchObject({
      code: "embedder_unavailable",
      details: { wireCode: "embedding_provider_failed" },
    });
    embed.mockImplementation(directionOf);
    const counts = [await ask("north"), await ask("north")].map((result) => [
      result.records.length,
      result.vectors_materialized,
      result.vectors_pending,
    ]);
    expect(counts).toEqual([
      [32, 32, 3],
      [35, 3, 0],
    ]);
  });

  it("go on past records that the provider refuses, and try one of them again each time", async () => {
    const { create, embed, ask } = await openCompass(await newStore());
    embed.mockRejectedValue(new Error("down"));
    for (const n of range(35)) await create("notes", n < 33 ? `long ${n}` : "north");
    embed.mockImplementation(async (request) => {
      if (request.text.includes("long")) throw new Error("too long");
      return directionOf(request);
    });
    const first = await ask("north");
    expect([textsOf(first), first.vectors_pending]).toEqual([["north", "north"], 33]);
    expect(await ask("north")).toMatchObject({ embedding_requests: 2, vectors_pending: 33 });
    embed.mockImplementation(directionOf);
    expect(await ask("north")).toMatchObject({ vectors_materialized: 32, vectors_pending: 1 });
  });

  it("stop embedding when the provider goes down after the query", async () => {
    const { create, embed, ask } = await openCompass(await newStore());
    await create("notes", "north");
    embed.mockRejectedValue(new Error("down"));
    for (const n of range(5)) await create("notes", `${n}`);
    embed.mockImplementationOnce(directionOf);
    const result = await ask("north");
    expect(textsOf(result)).toEqual(["north"]);
    expect(result).toMatchObject({ embedding_requests: 3, vectors_pending: 5 });
  });

  it.each([{ operation: "delete" }, { operation: "update", content: { text: "north" } }])(
    "keep no vector of what met an $operation while it was embedded",
    async (change) => {
      const { memory, create, embed, ask, held } = await openCompass(await newStore());
      embed.mockRejectedValueOnce(new Error("down"));
      const { id } = await create("notes", "east");
      embed.mockImplementationOnce(directionOf).mockImplementationOnce(async () => {
        embed.mockRejectedValueOnce(new Error("down"));
        await memory.write(to("notes", { ...change, record_id: id }));
        return [1, 0];
      });
      expect([textsOf(await ask("east")), await held()]).toEqual([[], 0]);
    },
  );
});

it.each([[[1]], [[NaN, 0]], [["1", 0]], [[3, 4]], [null]])(
  "refuses the answer %j",
  async (answer) => {
    const { create, embed, ask } = await openCompass(memoryStore());
    await create("notes", "east");
    embed.mockResolvedValue(answer);
    expect((await refusal(ask("east"))).details).toEqual({
      wireCode: "malformed_embedding_response",
    });
  },
);

it("uses the Harness's vectors, and replaces those that are stale", async () => {
  const { folder, harness } = await harnessFile();
  const content_json = '{"n":1.0,"text":"theirs"}';
  const NORTH = Uint8Array.of(0, 0, 0, 0, 0, 0, 0x80, 0x3f);
  for (const [record_id, content_hash] of [
    ["a", "sha256:stale"],
    ["b", hash(content_json)],
  ]) {
    harness.record("notes", record_id, "", { content_json });
    const vector = {
      record_id,
      content_hash,
      space: "notes",
      record_type: "note",
      dimensions: 2,
      vector: NORTH,
    };
    harness.insert(
      "memory_vectors",
      { ...vector, embedding_provider: "toy", embedding_model: "compass" },
      { user: "ana" },
    );
  }
  const { annals, ask } = await openCompass(await openSqliteStore(folder));
  await annals.rebuild();
  expect(await ask("north")).toMatchObject({
    records: [{ id: "b" }, { id: "a" }],
    vectors_materialized: 1,
  });
  expect(
    harness.database.all(
      "SELECT content_hash, hex(vector) AS bytes FROM memory_vectors WHERE record_id = 'a'",
    ),
  ).toEqual([{ content_hash: hash(content_json), bytes: "0000803F00000000" }]);
});
