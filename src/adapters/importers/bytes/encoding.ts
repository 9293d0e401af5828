import { startsWith } from "./chunks.ts";
import type { Peekable } from "./peekable.ts";

const utf8Mark = [0xef, 0xbb, 0xbf];

/** UTF-8 without a byte-order mark, from UTF-8 or UTF-16 with or without one. */
export async function* asUtf8(bytes: Peekable): AsyncGenerator<Uint8Array> {
  const head = await bytes.peek(({ length }) => length >= utf8Mark.length);
  const utf16 = utf16Of(head);
  if (!utf16) {
    if (startsWith(head, utf8Mark)) bytes.skip(utf8Mark.length);
    return yield* bytes;
  }
  const decoder = new TextDecoder(utf16);
  const encoder = new TextEncoder();
  for await (const chunk of bytes) yield encoder.encode(decoder.decode(chunk, { stream: true }));
  yield encoder.encode(decoder.decode());
}

// JSON starts with an ASCII character, so a zero beside it gives UTF-16 away even with no mark.
function utf16Of([first, second]: Uint8Array): "utf-16le" | "utf-16be" | undefined {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  return undefined;
}
