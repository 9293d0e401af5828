import { startsWith } from "../bytes/chunks.ts";
import type { Seekable } from "../file-access.ts";

/** What precedes each entry's data. The layout is section 4.3.7 of PKWARE's APPNOTE. */
export interface LocalHeader {
  readonly path: string;
  readonly method: number;
  readonly encrypted: boolean;
  readonly dataOffset: number;
  /** Absent when a data descriptor gives them after the data. */
  readonly totals: { readonly crc32: number; readonly packedSize: number } | undefined;
}

export const localHeaderSignature = [0x50, 0x4b, 0x03, 0x04];

const fixedBytes = 30;
const encryptedFlag = 0b1;
const descriptorFlag = 0b1000;
const zip64Field = 1;
const seeZip64Field = 0xffff_ffff;

export const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export async function readLocalHeader(
  zip: Seekable,
  offset: number,
): Promise<LocalHeader | undefined> {
  if (offset < 0 || offset + fixedBytes > zip.size) return undefined;
  const bytes = await zip.read(offset, fixedBytes);
  if (bytes.length < fixedBytes || !startsWith(bytes, localHeaderSignature)) return undefined;

  const fixed = viewOf(bytes);
  const flags = fixed.getUint16(6, true);
  const pathBytes = fixed.getUint16(26, true);
  const variableBytes = pathBytes + fixed.getUint16(28, true);
  const variable = await zip.read(offset + fixedBytes, variableBytes);
  if (variable.length < variableBytes) return undefined;

  const shortSize = fixed.getUint32(18, true);
  const packedSize =
    shortSize === seeZip64Field ? zip64PackedSize(viewOf(variable.subarray(pathBytes))) : shortSize;
  return {
    path: new TextDecoder().decode(variable.subarray(0, pathBytes)),
    method: fixed.getUint16(8, true),
    encrypted: (flags & encryptedFlag) !== 0,
    dataOffset: offset + fixedBytes + variableBytes,
    totals:
      flags & descriptorFlag || packedSize === undefined
        ? undefined
        : { crc32: fixed.getUint32(14, true), packedSize },
  };
}

function zip64PackedSize(fields: DataView): number | undefined {
  for (let at = 0; at + 20 <= fields.byteLength; at += 4 + fields.getUint16(at + 2, true)) {
    if (fields.getUint16(at, true) === zip64Field)
      return Number(fields.getBigUint64(at + 12, true));
  }
  return undefined;
}
