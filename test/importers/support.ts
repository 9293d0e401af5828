import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import {
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipWriter,
  type ZipWriterConstructorOptions,
} from "@zip.js/zip.js";
import { onTestFinished } from "vitest";
import { createImporter } from "../../src/adapters/importers/index.ts";
import { nodeFiles } from "../../src/adapters/importers/node-files.ts";
import type { ImporterOptions, ImportItem, ImportSource } from "../../src/domain/ports/importer.ts";

export const itemsOf = (sources: readonly ImportSource[], options?: Partial<ImporterOptions>) =>
  createImporter(nodeFiles)(sources, { maxUnpackedBytes: 2 ** 30, ...options });

export async function read(sources: readonly ImportSource[], options?: Partial<ImporterOptions>) {
  const items: ImportItem[] = [];
  for await (const item of itemsOf(sources, options)) items.push(item);
  const conversations = items.filter((item) => item.type === "conversation");
  const problems = items.filter((item) => item.type === "problem");
  return {
    items,
    conversations,
    problems,
    ids: conversations.map(({ id }) => id),
    messages: conversations.flatMap(({ messages }) => messages),
    memories: items.filter((item) => item.type === "memory"),
    events: items.filter((item) => item.type === "event"),
    skipped: items.filter((item) => item.type === "skipped").map(({ name }) => name),
    faults: problems.map(({ code, file }) => [code, file]),
  };
}

/** Bytes and text are taken as they are, and anything else as JSON. */
export const bytesOf = (content: unknown): Uint8Array<ArrayBuffer> =>
  content instanceof Uint8Array
    ? new Uint8Array(content)
    : new TextEncoder().encode(typeof content === "string" ? content : JSON.stringify(content));

export const file = (name: string, content: unknown): File => new File([bytesOf(content)], name);

export async function zip(files: Record<string, unknown>, options?: ZipWriterConstructorOptions) {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, ...options });
  for (const [path, content] of Object.entries(files)) {
    await writer.add(path, new Uint8ArrayReader(bytesOf(content)));
  }
  return Buffer.from(await writer.close());
}

export function folder(files: Record<string, unknown> = {}): string {
  const root = mkdtempSync(join(tmpdir(), "importer-test-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), bytesOf(content));
  }
  return root;
}

export async function* inChunks(bytes: Uint8Array, sizes: readonly number[] = [7]) {
  for (let offset = 0, turn = 0; offset < bytes.length; turn++) {
    const size = sizes[turn % sizes.length] ?? bytes.length;
    yield bytes.subarray(offset, offset + size);
    offset += size;
  }
}

export const message = (uuid: string, fields: object = {}) => ({
  uuid,
  sender: "human",
  text: `Text of ${uuid}`,
  created_at: "2026-01-02T10:00:00.123456Z",
  ...fields,
});

export const chat = (uuid: string, messages: readonly unknown[] = [message(`${uuid}-1`)]) => ({
  uuid,
  name: "",
  created_at: "2026-01-01T09:00:00Z",
  chat_messages: messages,
});

export const chats = (count: number) => Array.from({ length: count }, (_, n) => chat(`c${n}`));

export const jsonLines = (...lines: readonly unknown[]): string =>
  lines.map((line) => `${typeof line === "string" ? line : JSON.stringify(line)}\n`).join("");
