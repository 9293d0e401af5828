import { createReadStream } from "node:fs";
import { open, stat } from "node:fs/promises";
import type { ByteSource } from "../../../index.ts";
import { Failure, reasonOf } from "../failure.ts";
import type { Io } from "../io.ts";
import { askPassphrase } from "../terminal/passphrase.ts";

const AGE_HEADER = "age-encryption.org/";

export const unreadable = (path: string, error: unknown): Failure =>
  new Failure("file_unreadable", `${path} could not be read: ${reasonOf(error)}.`);

/** A log file or a backup, told apart by how it begins. Only a backup asks for a passphrase. */
export async function logOrBackup(path: string, io: Io) {
  const passphrase = (await beginsAsBackup(path)) ? await askPassphrase(io) : undefined;
  async function* bytes(): AsyncGenerator<Uint8Array> {
    yield* createReadStream(path, { signal: io.signal });
  }
  return { source: bytes() satisfies ByteSource, passphrase };
}

/** A wrong path is reported before anyone has typed a passphrase, or a store has been created. */
export async function passphraseOfBackup(path: string, io: Io): Promise<string> {
  if ((await beginsAsBackup(path)) !== false) return askPassphrase(io);
  throw new Failure("file_unrecognised", `${path} is not a backup: it is not in the age format.`, {
    advice: ['An export is read with "annals import", and a log file with "annals replay --file".'],
  });
}

/** Unknown for a pipe, which looking at would use up. */
async function beginsAsBackup(path: string): Promise<boolean | undefined> {
  try {
    if ((await stat(path)).isFIFO()) return undefined;
    const file = await open(path);
    const { buffer } = await file.read(Buffer.alloc(AGE_HEADER.length)).finally(() => file.close());
    return buffer.toString("latin1") === AGE_HEADER;
  } catch (error) {
    throw unreadable(path, error);
  }
}
