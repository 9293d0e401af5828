import { createReadStream, existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import type { ImportSource } from "../../src/domain/ports/importer.ts";
import { sample, sampleBytes } from "./claude-samples.ts";
import {
  bytesOf,
  chat,
  chats,
  file,
  folder,
  inChunks,
  itemsOf,
  message,
  read,
  zip,
} from "./support.ts";

const iterate = (...args: Parameters<typeof itemsOf>) => itemsOf(...args)[Symbol.asyncIterator]();
const openingChunk = bytesOf(`[${JSON.stringify(chat("a"))},`);

describe("sources", () => {
  it.each(["claude-blocks.zip", "claude-odd-text.json"])("%s reads alike as any", async (name) => {
    const { conversations, memories } = await read([sample(name)]);
    const blob = new Blob([sampleBytes(name)]);
    const others = [blob, blob.stream(), createReadStream(sample(name))];
    for (const source of [...others, inChunks(sampleBytes(name), [1])]) {
      expect(await read([source])).toMatchObject({ conversations, memories, problems: [] });
    }
  });

  it("finds files at any depth of a folder, even one that links to itself", async () => {
    const root = folder({
      "a/b/conversations.json": [chat("a")],
      "b.zip": await zip({ "c.json": [chat("b")] }),
      "notes.txt": "Hello",
      ".DS_Store": "junk",
    });
    symlinkSync(root, join(root, "a/loop"), "junction");
    expect(await read([root])).toMatchObject({
      ids: ["a", "b"],
      skipped: [join(root, "notes.txt")],
      problems: [],
    });
  });

  it("refuses a missing path before yielding anything", async () => {
    const missing = join(folder(), "typo.zip");
    await expect(iterate([sample("claude-flat.zip"), missing]).next()).rejects.toMatchObject({
      code: "import_unreadable",
      message: `Cannot read ${missing}: there is no such file or folder.`,
    });
  });

  it("names a stream that fails", async () => {
    async function* failing() {
      yield openingChunk;
      throw new Error("connection reset");
    }
    await expect(read([failing()])).rejects.toMatchObject({
      code: "import_unreadable",
      message: "Cannot read source 1: connection reset.",
    });
  });

  it("refuses a stream of text", async () => {
    const text = createReadStream(sample("claude-odd-text.json"), "utf8");
    await expect(read([text])).rejects.toMatchObject({ code: "invalid_input" });
  });

  it("leaves no temporary file, even while reading a streamed zip", async () => {
    const temporary = folder();
    vi.stubEnv("TMPDIR", temporary);
    onTestFinished(() => void vi.unstubAllEnvs());
    const items = iterate([inChunks(await zip({ "c.json": chats(2) }))]);
    expect((await items.next()).value).toMatchObject({ id: "c0" });
    expect(readdirSync(temporary)).toEqual([]);
    await items.return?.();
  });
});

describe("encodings", () => {
  const content = "Smørrebrød, 漆器 and 🐝";
  const text = JSON.stringify([chat("a", [message("m", { text: content })])], null, 2);
  const utf16 = (source: string) => Buffer.from(source, "utf16le");

  it.each([
    ["UTF-8 with a BOM", bytesOf(`\ufeff${text}`)],
    ["CRLF", bytesOf(`\r\n${text.replaceAll("\n", "\r\n")}\r\n`)],
    ["UTF-16LE", utf16(text)],
    ["UTF-16LE with a BOM", utf16(`\ufeff${text}`)],
    ["UTF-16BE", utf16(text).swap16()],
    ["UTF-16BE with a BOM", utf16(`\ufeff${text}`).swap16()],
  ])("%s reads like the clean file", async (_, bytes) => {
    expect(await read([inChunks(bytes, [1])])).toMatchObject({
      messages: [{ content }],
      problems: [],
    });
  });

  it("reports a legacy code page instead of guessing", async () => {
    const latin1 = Buffer.from(JSON.stringify(chat("a", [message("m", { text: "é" })])), "latin1");
    expect(await read([file("c.json", latin1)])).toMatchObject({
      messages: [{ content: "\ufffd" }],
      problems: [{ code: "damaged", message: expect.stringContaining("not valid UTF-8") }],
    });
  });
});

describe("the size limit", () => {
  const json = bytesOf(chats(2000));
  const tooLarge = { code: "too_large", details: { limit: json.length - 1 } };
  const tight = { maxUnpackedBytes: json.length - 1 };

  it("admits exactly its number of bytes, however they are packed", async () => {
    const nested = await zip({ "in.zip": await zip({ "c.json": json }) });
    const { ids } = await read([inChunks(nested, [1000])], { maxUnpackedBytes: json.length });
    expect(ids).toHaveLength(2000);
  });

  it("refuses a declared size before yielding anything", async () => {
    for (const content of [json, await zip({ "c.json": json })]) {
      await expect(iterate([file("x", content)], tight).next()).rejects.toMatchObject(tooLarge);
    }
  });

  it("counts real bytes where no size, or a false one, is declared", async () => {
    const lying = await zip({ "c.json": json });
    lying.writeUInt32LE(10, lying.indexOf("PK\x01\x02") + 24);
    await expect(read([file("x.zip", lying)], tight)).rejects.toMatchObject(tooLarge);
    await expect(read([inChunks(json, [1000])], tight)).rejects.toMatchObject(tooLarge);
  });
});

describe("flow", () => {
  it("reports rising progress up to the total, which a stream lacks", async () => {
    const json = bytesOf(chats(2000));
    const packed = await zip({ "c.json": json });
    const progressOf = async (...sources: ImportSource[]) => {
      const calls: [number, number | undefined][] = [];
      await read(sources, { onBytes: (...call) => calls.push(call) });
      expect(calls.length).toBeGreaterThan(3);
      expect(calls).toEqual(calls.toSorted(([a], [b]) => a - b));
      return calls.at(-1);
    };
    const total = json.length + packed.length;
    expect(await progressOf(file("a", packed), file("b", json))).toEqual([total, total]);
    expect(await progressOf(inChunks(json, [9000]))).toEqual([json.length, undefined]);
  });

  it.each(["bare", "zipped"])("reads a %s file no faster than items are taken", async (form) => {
    const noisy = Array.from({ length: 30_000 }, () => chat(crypto.randomUUID()));
    const source = file("x", form === "bare" ? noisy : await zip({ "c.json": noisy }));
    let bytesRead = 0;
    const items = iterate([source], { onBytes: (bytes) => (bytesRead = bytes) });
    await items.next();
    await new Promise((resolve) => setTimeout(resolve, 50));
    expect(bytesRead).toBeLessThan(source.size / 3);
    await items.return?.();
  });

  it("is cancelled before it starts", async () => {
    const items = iterate([sample("claude-flat.zip")], { signal: AbortSignal.abort() });
    await expect(items.next()).rejects.toMatchObject({ code: "cancelled" });
  });

  it("is cancelled while a stream is stalled, and lets go of every stream", async () => {
    const cancel = vi.fn();
    const stalled = new ReadableStream({ start: (queue) => queue.enqueue(openingChunk), cancel });
    const unread = new PassThrough();
    const controller = new AbortController();
    const items = iterate([stalled, unread], { signal: controller.signal });

    setTimeout(() => controller.abort(), 10);
    await expect(items.next()).rejects.toMatchObject({ code: "cancelled" });
    expect(cancel).toHaveBeenCalledOnce();
    expect(unread.destroyed).toBe(true);
  });

  it.runIf(existsSync("/dev/fd"))("closes its files when cancelled or abandoned", async () => {
    const root = folder({ "x.zip": await zip({ "in.zip": await zip({ "c.json": chats(9) }) }) });
    const openFiles = () => readdirSync("/dev/fd").length;
    const before = openFiles();
    const controller = new AbortController();
    const [cancelled, abandoned] = [
      iterate([root], { signal: controller.signal }),
      iterate([root]),
    ];
    await Promise.all([cancelled.next(), abandoned.next()]);
    expect(openFiles()).toBe(before + 4);

    controller.abort();
    await expect(cancelled.next()).rejects.toMatchObject({ code: "cancelled" });
    await abandoned.return?.();
    expect(openFiles()).toBe(before);
  });
});
