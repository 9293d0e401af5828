import { createReadStream } from "node:fs";
import { addAbortSignal } from "node:stream";
import { buffer } from "node:stream/consumers";
import { Failure, messageOf, misuse, reasonOf } from "../failure.ts";
import type { Io } from "../io.ts";

/** Reads a file, or standard input for `-`, in any encoding that an editor or a shell saves. */
export async function readJson(path: string, io: Io): Promise<unknown> {
  const name = path === "-" ? "Standard input" : path;
  const source = path === "-" ? io.stdin : createReadStream(path);
  const bytes = await buffer(addAbortSignal(io.signal, source)).catch((error: unknown) => {
    throw new Failure("file_unusable", `${name} could not be read: ${reasonOf(error)}.`);
  });

  const text = decode(bytes);
  if (text === undefined) throw misuse(`${name} is not UTF-8 or UTF-16 text. Save it as UTF-8.`);
  if (text.trim() === "") throw misuse(`${name} is empty, and should hold JSON.`);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw misuse(`${name} is not valid JSON: ${messageOf(error).replaceAll(/\s+/g, " ")}.`);
  }
}

/** JSON opens with an ASCII character, so UTF-16 shows as a byte-order mark or a zero byte. */
function decode(bytes: Uint8Array): string | undefined {
  const [first, second] = bytes;
  const encoding =
    first === 0xff || second === 0
      ? "utf-16le"
      : first === 0xfe || first === 0
        ? "utf-16be"
        : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
