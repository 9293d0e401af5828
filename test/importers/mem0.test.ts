import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { openMemory, row } from "./other-products.ts";
import { file, jsonLines, read, zip } from "./support.ts";

const rows = [row("1", "Rows"), row("2", "Sings")];

it.each([
  { results: [] },
  { results: [], relations: [] },
  { count: 0, next: null, previous: null, results: [] },
  openMemory(),
])("imports nothing from the empty export %j", async (content) => {
  expect(await read([file("m.json", content)])).toMatchObject({ memories: [], problems: [] });
});

it("does not take another product's empty answer for an export", async () => {
  const reading = read([file("m.json", { results: [], query: "tea" })]);
  await expect(reading).rejects.toMatchObject({ code: "import_unrecognised" });
});

it.each([
  ["results", { results: rows }],
  ["a bare array", rows],
  ["JSON Lines", jsonLines(...rows)],
])("reads rows as %s", async (_, content) => {
  expect(await read([file("m.json", content)])).toMatchObject({
    memories: [{ text: "Rows", sourceId: "mem0:1" }, { text: "Sings" }],
    problems: [],
  });
});

it("reads the TypeScript spellings, an offset and metadata", async () => {
  const metadata = { tags: ["a"], stars: 3, gone: null };
  const createdAt = "2025-01-01T20:00:00.123456-08:00";
  const source = file("m.json", [{ id: 1, memory: "Rows", userId: 7, createdAt, metadata }]);
  expect((await read([source], { sourceUser: "7" })).memories).toEqual([
    {
      type: "memory",
      text: "Rows",
      sourceId: "mem0:1",
      saidAt: "2025-01-02T04:00:00.123Z",
      metadata: { tags: '["a"]', stars: 3 },
    },
  ]);
});

it("warns of further pages until they are all given, and shows no link", async () => {
  const first = file("1.json", { count: 2, next: "https://example.invalid/2", results: [rows[0]] });
  const last = file("2.json", { count: 2, next: null, results: [rows[1]] });
  const { problems } = await read([first]);
  expect(problems).toMatchObject([
    { code: "missing_part", message: expect.stringContaining("1 of 2") },
  ]);
  expect(JSON.stringify(problems)).not.toContain("example.invalid");
  expect((await read([last, first])).problems).toEqual([]);
});

it("reports bad rows and takes the rest", async () => {
  const results = [7, row("1", " "), row("2", "Sings", { created_at: "01/02/2025" })];
  const { memories, problems } = await read([file("m.json", { results })]);
  expect(memories).toEqual([{ type: "memory", text: "Sings", sourceId: "mem0:2" }]);
  expect(problems.map(({ message }) => message)).toEqual(
    ["malformed row", "no text", "created_at"].map((words) => expect.stringContaining(words)),
  );
});

it("reads an OpenMemory zip once, by state", async () => {
  const states = ["active", "paused", "archived", "deleted"];
  const backup = openMemory(...states.map((state) => ({ state, content: `Is ${state}` })));
  const packed = await zip({
    "memories.json": backup,
    "memories.jsonl.gz": gzipSync(jsonLines(...backup.memories)),
  });
  const { memories, problems } = await read([file("o.zip", packed)], { sourceUser: "ana" });
  expect(problems).toEqual([]);
  expect(memories.map(({ text, ended }) => [text, ended !== undefined])).toEqual([
    ["Is active", false],
    ["Is paused", true],
    ["Is archived", true],
  ]);
});
