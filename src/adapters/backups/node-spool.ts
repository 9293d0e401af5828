import { createCipheriv, createDecipheriv, randomBytes, randomUUID } from "node:crypto";
import { open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AnnalsError, messageOf } from "../../domain/errors.ts";
import type { Spool } from "../../domain/ports/bytes.ts";

const CIPHER = "aes-256-gcm";

/** A temporary file under a key that only this process ever holds, so a crash leaves nothing to read. */
export async function nodeSpool(): Promise<Spool> {
  const path = join(tmpdir(), `annals-${randomUUID()}`);
  const key = randomBytes(32);
  const file = await open(path, "wx+", 0o600).catch(explain);
  // Where an open file cannot be removed, that waits for close.
  await rm(path).catch(() => undefined);
  let end = 0;

  return {
    async add(text) {
      const nonce = randomBytes(12);
      const cipher = createCipheriv(CIPHER, key, nonce);
      const bytes = Buffer.concat([cipher.update(text, "utf8"), cipher.final()]);
      await file.appendFile(bytes).catch(explain);
      const [position, length, tag] = [end, bytes.length, cipher.getAuthTag()];
      end += length;
      return async () => {
        const { buffer } = await file
          .read(Buffer.alloc(length), 0, length, position)
          .catch(explain);
        const decipher = createDecipheriv(CIPHER, key, nonce).setAuthTag(tag);
        return Buffer.concat([decipher.update(buffer), decipher.final()]).toString("utf8");
      };
    },
    async close() {
      await file.close();
      await rm(path, { force: true });
    },
  };
}

function explain(cause: unknown): never {
  throw new AnnalsError(
    "store_unavailable",
    `The backup cannot be held in ${tmpdir()} while it is verified (${messageOf(cause)}). Make room there, or set TMPDIR.`,
    { cause },
  );
}
