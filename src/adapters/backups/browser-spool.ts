import { AnnalsError, messageOf } from "../../domain/errors.ts";
import type { Spool } from "../../domain/ports/bytes.ts";

const CIPHER = "AES-GCM";

/**
 * Blobs, which a browser keeps outside the page's heap and may write to disk, under a key that only
 * this page ever holds. So a crash leaves nothing to read.
 */
export async function browserSpool(): Promise<Spool> {
  if (!globalThis.crypto?.subtle) {
    throw new AnnalsError(
      "unsupported",
      "Restoring needs Web Crypto, which a browser gives only to a secure page. Serve it over HTTPS, or from localhost.",
    );
  }
  const key = await crypto.subtle
    .generateKey({ name: CIPHER, length: 256 }, false, ["encrypt", "decrypt"])
    .catch(explain);
  const blobs: Blob[] = [];

  async function readBack(index: number, iv: Uint8Array<ArrayBuffer>): Promise<string> {
    const blob = blobs[index];
    if (!blob) throw new AnnalsError("closed", "This restore has ended. Start another.");
    const bytes = await crypto.subtle.decrypt({ name: CIPHER, iv }, key, await blob.arrayBuffer());
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  }

  return {
    async add(text) {
      const iv = crypto.getRandomValues(new Uint8Array(12));
      const sealed = await crypto.subtle
        .encrypt({ name: CIPHER, iv }, key, new TextEncoder().encode(text))
        .catch(explain);
      const blob = new Blob([sealed]);
      // Reading waits until the browser has taken the bytes, and fails if it had no room for them.
      await blob.slice(-1).arrayBuffer().catch(explain);
      const index = blobs.push(blob) - 1;
      return () => readBack(index, iv).catch(explain);
    },
    async close() {
      blobs.length = 0;
    },
  };
}

function explain(cause: unknown): never {
  if (cause instanceof AnnalsError) throw cause;
  throw new AnnalsError(
    "store_unavailable",
    `The browser cannot hold the backup while it is verified (${messageOf(cause)}). Free some disk space, and try again.`,
    { cause },
  );
}
