/**
 * A segment on disk: a CRC-32 of all that follows, the number of sections, each section's length in
 * bytes, then the sections, each aligned to 8 bytes. Numbers are little-endian.
 */
import crc32 from "crc-32";

export class DamagedSegment extends Error {}

const aligned = (offset: number): number => Math.ceil(offset / 8) * 8;

export const checksumOf = (packed: Uint8Array): number => crc32.buf(packed.subarray(4)) >>> 0;

export function pack(sections: readonly ArrayBufferView[]): Uint8Array {
  let offset = aligned(8 + 4 * sections.length);
  const size = sections.reduce((sum, { byteLength }) => sum + aligned(byteLength), offset);
  const packed = new Uint8Array(size);
  const header = new Uint32Array(packed.buffer, 0, 2 + sections.length);
  header[1] = sections.length;
  for (const [index, { buffer, byteOffset, byteLength }] of sections.entries()) {
    header[2 + index] = byteLength;
    packed.set(new Uint8Array(buffer, byteOffset, byteLength), offset);
    offset += aligned(byteLength);
  }
  header[0] = checksumOf(packed);
  return packed;
}

interface ArrayType<T> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): T;
}

/** Checks a segment, and returns a function that reads its sections in turn, without copying. */
export function unpack(stored: Uint8Array): <T>(Type: ArrayType<T>) => T {
  const packed = stored.byteOffset % 8 === 0 ? stored : new Uint8Array(stored);
  const header = new DataView(packed.buffer, packed.byteOffset, packed.length);
  if (packed.length < 8 || header.getUint32(0, true) !== checksumOf(packed)) {
    throw new DamagedSegment("A segment does not match its checksum");
  }
  const count = header.getUint32(4, true);
  let index = 0;
  let offset = aligned(8 + 4 * count);
  return (Type) => {
    const bytes =
      index < count && offset <= packed.length ? header.getUint32(8 + 4 * index++, true) : NaN;
    if (!(offset + bytes <= packed.length && bytes % Type.BYTES_PER_ELEMENT === 0)) {
      throw new DamagedSegment("A segment lacks a section");
    }
    const section = new Type(
      packed.buffer,
      packed.byteOffset + offset,
      bytes / Type.BYTES_PER_ELEMENT,
    );
    offset += aligned(bytes);
    return section;
  };
}
