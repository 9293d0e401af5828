import { randomUUID } from "node:crypto";
import { constants, createReadStream } from "node:fs";
import { access, type FileHandle, open, readdir, realpath, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AnnalsError, messageOf } from "../../domain/errors.ts";
import type { FileAccess, InputFile, InputFolder, Seekable, SeekableFile } from "./file-access.ts";
import { unreadable } from "./problems.ts";

/** Files and folders on Node and Deno. */
export const nodeFiles: FileAccess = { expand, spool };

async function expand(path: string): Promise<InputFile | InputFolder> {
  const stats = await inspect(path);
  if (stats.isDirectory()) return { name: path, files: await filesBelow(path, new Set()) };
  if (stats.isFile()) return fileAt(path, stats.size);
  // A pipe has no size and can be read only once.
  const chunks = { [Symbol.asyncIterator]: () => createReadStream(path)[Symbol.asyncIterator]() };
  return { name: path, chunks };
}

async function filesBelow(folder: string, visited: Set<string>): Promise<SeekableFile[]> {
  // A symbolic link may lead back to a folder above.
  const real = await realpath(folder).catch(failToRead(folder));
  if (visited.has(real)) return [];
  visited.add(real);

  const found: SeekableFile[][] = [];
  for (const name of (await readdir(folder).catch(failToRead(folder))).toSorted()) {
    const path = join(folder, name);
    const stats = await inspect(path);
    if (stats.isDirectory()) found.push(await filesBelow(path, visited));
    else if (stats.isFile()) found.push([fileAt(path, stats.size)]);
  }
  return found.flat();
}

const inspect = (path: string) =>
  access(path, constants.R_OK)
    .then(() => stat(path))
    .catch(failToRead(path));

// Not `openAsBlob`, which offers no way to close the file and cannot read an unlinked one.
const fileAt = (path: string, size: number): SeekableFile => ({
  name: path,
  size,
  open: async () => seekable(await open(path).catch(failToRead(path)), size, path),
});

const seekable = (handle: FileHandle, size: number, name: string): Seekable => ({
  size,
  async read(offset, length) {
    const bytes = new Uint8Array(Math.max(0, Math.min(length, size - offset)));
    let filled = 0;
    while (filled < bytes.length) {
      const { bytesRead } = await handle
        .read(bytes, filled, bytes.length - filled, offset + filled)
        .catch(failToRead(name));
      if (bytesRead === 0) break;
      filled += bytesRead;
    }
    return bytes.subarray(0, filled);
  },
  close: () => handle.close(),
});

async function spool(chunks: AsyncIterable<Uint8Array>): Promise<Seekable> {
  const path = join(tmpdir(), `annals-${randomUUID()}`);
  const handle = await open(path, "wx+", 0o600).catch(failToSpool);
  const remove = () => rm(path, { force: true });
  const close = () => handle.close().finally(remove);
  try {
    // Without a name, it goes when the process does. Where that is refused, `close` removes it.
    await remove().catch(() => {});
    let size = 0;
    for await (const chunk of chunks) {
      await handle.writeFile(chunk).catch(failToSpool);
      size += chunk.length;
    }
    return { ...seekable(handle, size, "the temporary copy of a stream or zip"), close };
  } catch (error) {
    await close();
    throw error;
  }
}

const reasons: Readonly<Record<string, string>> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "there is no such file or folder",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  ENOSPC: "the disk is full",
};

const reasonFor = (cause: unknown): string =>
  (cause instanceof Error && "code" in cause && reasons[String(cause.code)]) || messageOf(cause);

const failToRead =
  (path: string) =>
  (cause: unknown): never => {
    throw unreadable(path, cause, reasonFor(cause));
  };

function failToSpool(cause: unknown): never {
  throw new AnnalsError(
    "import_unreadable",
    `Cannot keep a temporary copy of a stream or zip in ${tmpdir()}: ${reasonFor(cause)}. Import it as an unzipped file or folder.`,
    { cause },
  );
}
