import { randomUUID } from "node:crypto";
import { open, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Failure, isAnnalsError, reasonOf } from "../failure.ts";

interface Precautions {
  readonly signal: AbortSignal;
  /** The store's database, which must not be replaced. */
  readonly storeFile: string | undefined;
}

/** Writes a file that only its owner can read, whole or not at all. Resolves to its size. */
export async function writePrivate(
  path: string,
  bytes: AsyncIterable<Uint8Array>,
  { signal, storeFile }: Precautions,
): Promise<number> {
  const refusal = (reason: string) =>
    new Failure("file_unusable", `${path} could not be written: ${reason}.`);

  // Renaming over a link or a device would replace it, where a person means to write through it.
  const target = await followLinks(path);
  const existing = await stat(target).catch(() => undefined);
  if (existing && !existing.isFile()) throw refusal("it is a folder or a device, not a file");
  if (storeFile !== undefined && target.startsWith(await followLinks(storeFile))) {
    throw refusal("it belongs to the store");
  }

  const draft = join(dirname(target), `.annals-${randomUUID()}.tmp`);
  try {
    const size = await writeDurably(draft, bytes, signal);
    await rename(draft, target);
    return size;
  } catch (error) {
    await rm(draft).catch(() => {});
    throw isAnnalsError(error) ? error : refusal(reasonOf(error));
  }
}

const followLinks = (path: string): Promise<string> => realpath(path).catch(() => path);

async function writeDurably(path: string, bytes: AsyncIterable<Uint8Array>, signal: AbortSignal) {
  const file = await open(path, "wx", 0o600);
  try {
    await writeFile(file, bytes, { signal });
    await file.sync();
    return (await file.stat()).size;
  } finally {
    await file.close();
  }
}
