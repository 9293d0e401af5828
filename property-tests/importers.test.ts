import fc from "fast-check";
import { expect, it } from "vitest";
import { AnnalsError } from "../src/domain/errors.ts";
import type { ImportSource } from "../src/domain/ports/importer.ts";
import { sampleBytes } from "../test/importers/claude-samples.ts";
import {
  entity,
  gptChat,
  gptMessage,
  openMemory,
  relation,
  row,
} from "../test/importers/other-products.ts";
import {
  bytesOf,
  chat,
  inChunks,
  jsonLines,
  message,
  read,
  zip,
} from "../test/importers/support.ts";

const oddText = sampleBytes("claude-odd-text.json");
const gptChats = ["a", "b"].map((id) => gptChat(id, [gptMessage("user", "Smørrebrød 🐝")]));
/** Each ends in a way that shows whether it is whole. */
const closedSamples = [
  bytesOf(gptChats),
  await zip({ "in.zip": await zip({ "conversations-000.json": gptChats, "a.txt": "A b" }) }),
  bytesOf({ next: null, results: [row("1", "Rows", { replaced_by: "2" }), row("2", "Sæls")] }),
  bytesOf([row("1", "Rows"), row("2", "Sings")]),
  await zip({
    "memories.json": openMemory({ content: "Rows" }, { content: "Naps", state: "paused" }),
  }),
  oddText,
  Buffer.from(`\ufeff${new TextDecoder().decode(oddText)}`, "utf16le"),
  sampleBytes("claude-blocks.zip"),
  sampleBytes("claude-branches.zip"),
  sampleBytes("claude-manifest/memories-000.zip"),
  await zip({ "in.zip": await zip({ "c.json": oddText }) }, { zip64: true, level: 0 }),
  bytesOf(
    jsonLines(
      { format: "annals-export", version: 1 },
      { envelope: { id: "é" }, body: null },
      { end: true, events: 1 },
    ),
  ),
];
const list = "# Me\r\n• Likes smørrebrød\r\n1. [2025-01-02] Keeps 🐝\r\n";
const samples = [
  ...closedSamples,
  bytesOf(`${JSON.stringify(entity("Zoë", "Rows"))}x"]}\n${jsonLines(relation("A", "is", "B"))}`),
  bytesOf(list),
  Buffer.from(`\ufeff${list}`, "utf16le"),
];

// By index, so that a counterexample prints a number instead of a file.
const sample = fc.nat(samples.length - 1);
const bytesAt = (index: number) => bytesOf(samples[index]);
const blobOf = (content: unknown) => new Blob([bytesOf(content)]);
const chunkSizes = fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1 });
const position = fc.nat(2 ** 16);

/** Bad bytes may be refused for what they are, but in no other way. */
const readOrRefuse = (source: ImportSource) =>
  read([source]).catch((error: unknown) => {
    expect(error).toBeInstanceOf(AnnalsError);
    // A changed byte in a user's id makes a second user.
    const { code, details } = error as AnnalsError;
    expect(code).toMatch(details.users ? /^invalid_input$/ : /^(import_unrecognised|too_large)$/);
    return undefined;
  });

it("gives the same items however the bytes are chunked", () =>
  fc.assert(
    fc.asyncProperty(sample, chunkSizes, async (index, sizes) => {
      const whole = await read([blobOf(bytesAt(index))]);
      expect((await read([inChunks(bytesAt(index), sizes)])).items).toEqual(whole.items);
    }),
  ));

it("finds every conversation, whatever JSON punctuation its text holds", () => {
  const text = fc.string({ unit: fc.constantFrom("{", "}", "[", "]", '"', "\\", ",", "\n", "🐝") });
  return fc.assert(
    fc.asyncProperty(fc.array(text, { minLength: 1 }), chunkSizes, async (tails, sizes) => {
      const texts = tails.map((tail) => `x${tail}`);
      const json = texts.map((each, n) => chat(`c${n}`, [message("m", { text: each })]));
      const { messages, problems } = await read([inChunks(bytesOf(json), sizes)]);
      expect(messages.map(({ content }) => content)).toEqual(texts);
      expect(problems).toEqual([]);
    }),
  );
});

it("gives only whole conversations from a cut-off file, and reports any loss", () =>
  fc.assert(
    fc.asyncProperty(fc.nat(closedSamples.length - 1), position, async (index, cut) => {
      const bytes = bytesAt(index);
      const whole = await read([blobOf(bytes)]);
      const part = await readOrRefuse(blobOf(bytes.subarray(0, cut % bytes.length)));
      if (!part) return;
      expect(part.conversations).toEqual(whole.conversations.slice(0, part.conversations.length));
      if (part.problems.length === 0) expect(part.items).toEqual(whole.items);
    }),
    { numRuns: 300 },
  ));

it("survives corrupted bytes", () => {
  const edits = fc.array(fc.tuple(position, fc.nat(255)), { minLength: 1 });
  return fc.assert(
    fc.asyncProperty(sample, edits, async (index, changes) => {
      const bytes = bytesAt(index);
      for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
      await readOrRefuse(blobOf(bytes));
    }),
    { numRuns: 500 },
  );
});

it("survives arbitrary bytes after any opening", () => {
  const opening = fc.constantFrom(
    "",
    "[",
    "{",
    "PK\x03\x04",
    "[\0",
    "- ",
    '{"type":"entity","name":',
  );
  return fc.assert(
    fc.asyncProperty(opening, fc.uint8Array({ maxLength: 200, size: "max" }), async (a, b) => {
      await readOrRefuse(new Blob([a, bytesOf(b)]));
    }),
    { numRuns: 300 },
  );
});

it("survives any value in any field", () => {
  const value = fc.jsonValue({ maxDepth: 2 });
  const fields = (...keys: string[]) =>
    fc.dictionary(fc.constantFrom(...keys), fc.oneof(value, fc.string({ unit: "binary" })));
  const listOf = (...keys: string[]) => fc.oneof(value, fc.array(fields(...keys)));
  const record = fc.oneof(
    fc.record({
      uuid: fc.string(),
      chat_messages: listOf("uuid", "sender", "text", "content", "created_at", "attachments"),
    }),
    fields("conversations_memory", "project_memories", "uuid", "name", "docs"),
    fc.record({ memory_files: listOf("path", "content", "updated_at") }),
    fc.record({ data_files: listOf("category", "part", "filename") }),
    fc.array(fields("author", "content", "recipient", "create_time", "metadata")).map((messages) =>
      gptChat(
        "c",
        messages.map((each) => gptMessage("user", "Hi", each)),
      ),
    ),
    fields("mapping", "current_node", "id", "title", "create_time"),
    fields("memory", "state", "created_at", "replaced_by", "expiration_date", "metadata").map(
      (each) => row("1", "Rows", each),
    ),
    fc.record({ results: listOf("id", "memory", "categories"), next: value, count: value }),
    fields("name", "entityType", "observations", "from", "to", "relationType"),
  );
  return fc.assert(
    fc.asyncProperty(fc.array(record), async (records) => {
      expect((await read([blobOf([...records, chat("last")])])).ids.at(-1)).toBe("last");
    }),
  );
});

const words = fc
  .array(fc.constantFrom("likes", "Tea", "blåbær", "漆器", "x2"), { minLength: 2, maxLength: 5 })
  .map((each) => each.join(" "));

it("gives a list's facts back, however it is laid out", () => {
  const marker = fc.constantFrom("", "- ", "* ", "• ", "12. ", "3) ", "- [x] ");
  const gap = fc.constantFrom("\n", "\n\n", "\n\n## Memories\n", "\n\n---\n");
  const lines = fc.array(fc.tuple(marker, words, gap), { minLength: 1 });
  const encoding = fc.constantFrom("utf8", "utf16le" as const);
  return fc.assert(
    fc.asyncProperty(lines, fc.constantFrom("\n", "\r\n"), encoding, async (parts, end, code) => {
      const text = `\ufeff${parts.flat().join("").replaceAll("\n", end)}`;
      const { memories } = await read([blobOf(Buffer.from(text, code))]);
      expect(memories.map((memory) => memory.text)).toEqual(parts.map(([, fact]) => fact));
    }),
  );
});

it("keeps every MCP record, whatever debris follows it, and reports each such line", () => {
  const debris = fc.string({ unit: fc.constantFrom("{", "}", "[", "]", '"', "\\", ",", "a") });
  return fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(words, debris), { minLength: 1 }), async (records) => {
      const lines = records.map(([fact, tail]) => JSON.stringify(entity("Ada", fact)) + tail);
      const { memories, problems } = await read([blobOf(lines.join("\n"))]);
      expect(memories.map(({ text }) => text)).toEqual(records.map(([fact]) => `Ada: ${fact}`));
      expect(problems).toHaveLength(records.filter(([, tail]) => tail).length);
    }),
  );
});

it("never gives the records of two users", () => {
  const user = fc.constantFrom("ana", "bo", "cy");
  return fc.assert(
    fc.asyncProperty(
      fc.array(user, { minLength: 1 }),
      fc.option(user, { nil: undefined }),
      async (users, sourceUser) => {
        const rows = users.map((user_id, n) => row(`${n}`, user_id, { user_id }));
        const reading = read([blobOf(rows)], { sourceUser });
        const found = [...new Set(users)].toSorted();
        if (sourceUser ? users.includes(sourceUser) : found.length === 1) {
          const own = users.filter((each) => each === (sourceUser ?? found[0]));
          expect((await reading).memories.map(({ text }) => text)).toEqual(own);
        } else {
          await expect(reading).rejects.toMatchObject({ details: { users: found } });
        }
      },
    ),
  );
});
