import { chunkBytes, startsWith } from "../bytes/chunks.ts";
import type { Seekable } from "../file-access.ts";
import type { ZipEntry } from "./entry.ts";
import { localHeaderSignature, readLocalHeader, viewOf } from "./local-header.ts";

const descriptorSignature = [0x50, 0x4b, 0x07, 0x08];
/** A signature, a checksum, and the low half of a packed size: the same with and without ZIP64. */
const descriptorBytes = 12;

/** Finds the entries of a zip that has lost its directory, by walking their own headers. */
export async function salvageEntries(zip: Seekable): Promise<ZipEntry[]> {
  const entries: ZipEntry[] = [];
  let headerOffset: number | undefined = 0;
  while (headerOffset !== undefined) {
    const header = await readLocalHeader(zip, headerOffset);
    if (!header) break;
    const totals = header.totals ?? (await findDescriptor(zip, header.dataOffset));
    const available = zip.size - header.dataOffset;
    const { packedSize, crc32 } =
      totals && totals.packedSize <= available
        ? totals
        : { packedSize: available, crc32: undefined };
    entries.push({ path: header.path, headerOffset, packedSize, size: 0, crc32 });
    headerOffset = await find(zip, header.dataOffset + packedSize, localHeaderSignature);
  }
  return entries;
}

async function findDescriptor(zip: Seekable, dataOffset: number) {
  let offset = await find(zip, dataOffset, descriptorSignature);
  while (offset !== undefined) {
    const descriptor = viewOf(await zip.read(offset, descriptorBytes));
    if (descriptor.byteLength < descriptorBytes) break;
    // The signature also turns up in data, but not followed by its own distance from the start.
    const packedSize = offset - dataOffset;
    if (descriptor.getUint32(8, true) === packedSize >>> 0) {
      return { crc32: descriptor.getUint32(4, true), packedSize };
    }
    offset = await find(zip, offset + 1, descriptorSignature);
  }
  return undefined;
}

async function find(zip: Seekable, from: number, signature: readonly number[]) {
  for (let offset = from; offset < zip.size; offset += chunkBytes) {
    const window = await zip.read(offset, chunkBytes + signature.length - 1);
    const index = window.findIndex(
      (byte, at) => byte === signature[0] && startsWith(window.subarray(at), signature),
    );
    if (index >= 0) return offset + index;
  }
  return undefined;
}
