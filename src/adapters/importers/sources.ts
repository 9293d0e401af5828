import { AnnalsError } from "../../domain/errors.ts";
import type { ImportSource } from "../../domain/ports/importer.ts";
import type { FileAccess, InputFile, InputFolder, SeekableFile } from "./file-access.ts";
import { unreadable } from "./problems.ts";

/** Turns sources into files and folders. No two get one name, as names tie problems to events. */
export async function resolveSources(
  sources: readonly ImportSource[],
  access: FileAccess,
): Promise<(InputFile | InputFolder)[]> {
  const inputs = new Map<string, InputFile | InputFolder>();
  for (const [index, source] of sources.entries()) {
    const input = await resolve(source, `source ${index + 1}`, access);
    let name = input.name;
    for (let copy = 2; inputs.has(name); copy++) name = `${input.name} (${copy})`;
    inputs.set(name, { ...input, name });
  }
  return [...inputs.values()];
}

async function resolve(source: ImportSource, label: string, access: FileAccess) {
  if (typeof source === "string") return access.expand(source);
  if (source instanceof Blob) return fromBlob(source, source instanceof File ? source.name : label);
  if (source instanceof ReadableStream) return { name: label, chunks: fromWebStream(source) };
  if (Symbol.asyncIterator in Object(source)) return { name: label, chunks: source };
  throw new AnnalsError("invalid_input", `Cannot import ${label}: give a path, Blob or stream.`);
}

const fromBlob = (blob: Blob, name: string): SeekableFile => ({
  name,
  size: blob.size,
  open: async () => ({
    size: blob.size,
    async read(offset, length) {
      try {
        return new Uint8Array(await blob.slice(offset, offset + length).arrayBuffer());
      } catch (cause) {
        throw unreadable(name, cause);
      }
    },
    close: async () => {},
  }),
});

// A stream's own iterator is missing in Safari, and cannot be cancelled while a read is pending.
const fromWebStream = (stream: ReadableStream<Uint8Array>): AsyncIterable<Uint8Array> => ({
  [Symbol.asyncIterator]() {
    const reader = stream.getReader();
    return {
      next: () => reader.read(),
      return: async () => ({ done: true, value: await reader.cancel() }),
    };
  },
});

/** Lets go of a stream, read or not. Does not wait, because its producer may be stalled. */
export function release(source: ImportSource): void {
  if (source instanceof ReadableStream) void source.cancel().catch(() => {});
  // A Node stream holds its file or socket from the start, and its iterator waits out a stall.
  else if (isDestroyable(source)) source.destroy();
}

const isDestroyable = (source: unknown): source is { destroy(): void } =>
  source instanceof Object && "destroy" in source && typeof source.destroy === "function";
