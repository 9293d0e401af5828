import { ERR_EOCDR_NOT_FOUND, Reader, ZipReader } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { AnnalsError, messageOf } from "../../../domain/errors.ts";
import { startsWith } from "../bytes/chunks.ts";
import type { Seekable } from "../file-access.ts";
import { problem, type ProblemItem } from "../problems.ts";
import type { ZipEntry } from "./entry.ts";
import { localHeaderSignature } from "./local-header.ts";
import { salvageEntries } from "./salvage.ts";

export const zipSignatureBytes = localHeaderSignature.length;

export const isZip = (head: Uint8Array): boolean => startsWith(head, localHeaderSignature);

/** The files in a zip: from its directory or, with a problem, from what is left of it. */
export async function listZip(
  zip: Seekable,
  name: string,
): Promise<{ entries: ZipEntry[]; problems: ProblemItem[] }> {
  try {
    return { entries: (await readDirectory(zip)).filter(isFile), problems: [] };
  } catch (error) {
    if (error instanceof AnnalsError) throw error;
    const [code, state] =
      messageOf(error) === ERR_EOCDR_NOT_FOUND
        ? (["truncated", "an incomplete"] as const)
        : (["damaged", "a damaged"] as const);
    return {
      entries: (await salvageEntries(zip)).filter(isFile),
      problems: [
        problem(code, name, `is ${state} zip, so files may be missing. Download it again.`),
      ],
    };
  }
}

const isFile = ({ path }: ZipEntry) => !/[/\\]$/.test(path);

async function readDirectory(zip: Seekable): Promise<ZipEntry[]> {
  // Nothing is extracted, so no name is unsafe.
  const reader = new ZipReader(new SeekableReader(zip), { filenameValidation: "tolerant" });
  const entries = await reader.getEntries();
  // A zip that starts with an entry has one. If it is cut off, this may be a nested zip's directory.
  if (!entries.some(({ offset }) => offset === 0)) throw new Error("The directory is not its own.");
  return entries.map((entry) => ({
    path: entry.filename,
    headerOffset: entry.offset,
    packedSize: entry.compressedSize,
    size: entry.uncompressedSize,
    crc32: entry.crc32,
  }));
}

class SeekableReader extends Reader<Seekable> {
  readonly #file: Seekable;

  constructor(file: Seekable) {
    super(file);
    this.#file = file;
    this.size = file.size;
  }

  override async readUint8Array(offset: number, length: number): Promise<Uint8Array> {
    if (offset < 0) throw new RangeError("The directory points outside the zip.");
    return this.#file.read(offset, length);
  }
}
