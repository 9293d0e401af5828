// A file counts only while it matches the checksum beside it, and both appear by rename. So a
// crash, a power cut or a second writer can cost a download but cannot leave a bad file in use.
import { createHash, randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

const PARTIAL_SUFFIX = ".partial";
const ABANDONED_AFTER_MS = 60 * 60 * 1000;

export async function isIntact(path: string): Promise<boolean> {
  try {
    return (await readFile(checksumPath(path), "utf8")) === (await checksumOf(path));
  } catch {
    return false;
  }
}

export async function writeChecksummed(
  path: string,
  content: AsyncIterable<Uint8Array>,
): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await removeAbandoned(dirname(path));
  const partial = `${path}.${randomUUID()}${PARTIAL_SUFFIX}`;
  try {
    await writeFile(partial, content);
    const checksum = await checksumOf(partial);
    await rename(partial, path);
    await writeFile(partial, checksum);
    await rename(partial, checksumPath(path));
  } finally {
    await rm(partial, { force: true });
  }
}

const checksumPath = (path: string) => `${path}.sha256`;

async function checksumOf(path: string): Promise<string> {
  const hash = createHash("sha256");
  const chunks: AsyncIterable<Uint8Array> = createReadStream(path, { highWaterMark: 1 << 20 });
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest("hex");
}

/** Clears what killed processes left. A recent partial file may belong to a live one. */
async function removeAbandoned(folder: string): Promise<void> {
  const partials = (await readdir(folder)).filter((name) => name.endsWith(PARTIAL_SUFFIX));
  await Promise.allSettled(
    partials.map(async (name) => {
      const path = join(folder, name);
      if (Date.now() - (await stat(path)).mtimeMs > ABANDONED_AFTER_MS) await rm(path);
    }),
  );
}
