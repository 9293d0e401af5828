import { type FileRef, fileError } from "./errors.ts";

/** Windows PowerShell writes UTF-16, always with a byte order mark. */
export function encodingOf([first, second]: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

const DECODERS = new Map<string, TextDecoder>();

/** Without its byte order mark. */
export function textOf(file: FileRef, bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  try {
    if (!DECODERS.has(encoding)) DECODERS.set(encoding, new TextDecoder(encoding, { fatal: true }));
    return DECODERS.get(encoding)!.decode(bytes);
  } catch (cause) {
    throw fileError(file, [], "is not UTF-8 text. Save it as UTF-8.", cause);
  }
}
