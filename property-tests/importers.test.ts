import fc from "fast-check";
import { expect, it } from "vitest";
import { AnnalsError } from "../src/domain/errors.ts";
import type { ImportSource } from "../src/domain/ports/importer.ts";
import {
  bytesOf,
  chat,
  fixtureBytes,
  inChunks,
  jsonLines,
  message,
  read,
  zip,
} from "../test/importers/support.ts";

const oddText = fixtureBytes("claude-odd-text.json");
const samples = [
  oddText,
  Buffer.from(`\ufeff${new TextDecoder().decode(oddText)}`, "utf16le"),
  fixtureBytes("claude-blocks.zip"),
  fixtureBytes("claude-branches.zip"),
  fixtureBytes("claude-manifest/memories-000.zip"),
  await zip({ "in.zip": await zip({ "c.json": oddText }) }, { zip64: true, level: 0 }),
  bytesOf(
    jsonLines(
      { format: "annals-export", version: 1 },
      { envelope: { id: "é" }, body: null },
      { end: true, events: 1 },
    ),
  ),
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
    expect(error).toMatchObject({
      code: expect.stringMatching(/^(import_unrecognised|too_large)$/),
    });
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
    fc.asyncProperty(sample, position, async (index, cut) => {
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
  const opening = fc.constantFrom("", "[", "{", "PK\x03\x04", "[\0");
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
  );
  return fc.assert(
    fc.asyncProperty(fc.array(record), async (records) => {
      expect((await read([blobOf([...records, chat("last")])])).ids.at(-1)).toBe("last");
    }),
  );
});
