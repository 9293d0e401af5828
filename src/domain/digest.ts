import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";

// Every event that is read is hashed. Fresh buffers for each would stall a page's garbage collector.
const utf8 = new TextEncoder();
const input = new Uint8Array(16 * 2 ** 10);
const output = new Uint8Array(sha256.outputLen);
const [unused, hasher] = [sha256.create(), sha256.create()];

function portableDigestOf(text: string): string {
  const { read, written } = utf8.encodeInto(text, input);
  // oxlint-disable-next-line no-underscore-dangle -- The library's way to reuse a hasher.
  unused._cloneInto(hasher);
  hasher.update(read === text.length ? input.subarray(0, written) : utf8.encode(text));
  hasher.digestInto(output);
  return bytesToHex(output);
}

let implementation = portableDigestOf;

/** SHA-256 of the text's UTF-8, in hex. */
export const digestOf = (text: string): string => implementation(text);

/** For a runtime that has the same function built in, and several times faster. */
export function digestWith(native: typeof digestOf): void {
  implementation = native;
}
