import CRC32 from "crc-32";
import { chunksOf } from "../bytes/chunks.ts";
import type { Seekable } from "../file-access.ts";
import { FileFault } from "../problems.ts";
import { inflate } from "./inflate.ts";
import { readLocalHeader } from "./local-header.ts";

export interface ZipEntry {
  readonly path: string;
  readonly headerOffset: number;
  readonly packedSize: number;
  /** As declared, which may be a lie. Zero when unknown. */
  readonly size: number;
  /** Unknown when the zip ends before the entry does. */
  readonly crc32: number | undefined;
}

const stored = 0;
const deflated = 8;

/** All that can be unpacked of an entry, followed by a `FileFault` if that was not all of it. */
export async function* unpack(
  zip: Seekable,
  entry: ZipEntry,
  name: string,
): AsyncGenerator<Uint8Array> {
  const header = await readLocalHeader(zip, entry.headerOffset);
  if (!header) {
    throw new FileFault("damaged", name, "is not where its zip says it is. Download it again.");
  }
  if (header.encrypted || (header.method !== stored && header.method !== deflated)) {
    const obstacle = header.encrypted ? "needs a password" : "uses a rare kind of compression";
    throw new FileFault("unrecognised", name, `${obstacle}. Unzip it and import the folder.`);
  }

  const packed = chunksOf(zip, header.dataOffset, header.dataOffset + entry.packedSize);
  let crc32 = 0;
  for await (const chunk of header.method === stored ? packed : inflate(packed)) {
    crc32 = CRC32.buf(chunk, crc32);
    yield chunk;
  }

  if (entry.crc32 === undefined) {
    throw new FileFault("truncated", name, "is cut off. What came whole before the cut was read.");
  }
  if (crc32 >>> 0 !== entry.crc32) {
    throw new FileFault(
      "damaged",
      name,
      "fails its checksum, so what was read from it may be incomplete or wrong. Download it again.",
    );
  }
}
