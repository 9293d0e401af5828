import { constants, type FileHandle, open } from "node:fs/promises";
import type { ErrorCode } from "../../../domain/errors.ts";
import { fileError, unreadable } from "./errors.ts";
import { resolveInside } from "./paths.ts";

export const MIB = 1024 * 1024;

export interface ReadOptions {
  /** `package_invalid` unless given. */
  readonly code?: ErrorCode | undefined;
  /** 16 MiB unless given. */
  readonly maxBytes?: number | undefined;
}

/** The bytes start their own buffer, so a typed array of any width can be laid over them. */
export async function readBytes(
  root: string,
  path: string,
  { code, maxBytes = 16 * MIB }: ReadOptions = {},
): Promise<Uint8Array> {
  const file = { root, path, code };
  const real = await resolveInside(root, path, { code });
  let handle: FileHandle | undefined;
  try {
    // Opening a named pipe would otherwise wait for a writer.
    handle = await open(real, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = await handle.stat();
    if (!stats.isFile()) throw fileError(file, [], "is not a regular file. Put a file there.");
    if (stats.size <= maxBytes) return await fill(handle, new Uint8Array(stats.size));
    throw fileError(
      file,
      [],
      `has ${stats.size} bytes, and may have ${maxBytes}. Make it smaller.`,
    );
  } catch (cause) {
    throw unreadable(file, cause);
  } finally {
    await handle?.close();
  }
}

async function fill(handle: FileHandle, bytes: Uint8Array): Promise<Uint8Array> {
  let filled = 0;
  while (filled < bytes.length) {
    const length = Math.min(bytes.length - filled, 64 * MIB);
    const { bytesRead } = await handle.read(bytes, filled, length, filled);
    if (bytesRead === 0) break;
    filled += bytesRead;
  }
  return bytes.subarray(0, filled);
}
