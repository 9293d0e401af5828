/** Real MiniLM vectors, kept in the user's cache folder in batches named by their texts. */
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import envPaths from "env-paths";
import { DEFAULT_MODEL, onDeviceEmbedder } from "../../src/adapters/embedders/on-device.ts";
import { chunksOf } from "../../src/domain/values.ts";
import { DIMENSIONS } from "./look-up.ts";

const BATCH = 500;
const CACHE = join(envPaths("annals-bench", { suffix: "" }).cache, "vectors");

/** A run that is stopped keeps the batches that it finished. */
export async function vectorsOf(
  texts: readonly string[],
  purpose: "document" | "query",
): Promise<Float32Array[]> {
  await mkdir(CACHE, { recursive: true });
  const embedder = onDeviceEmbedder({ model: DEFAULT_MODEL });
  const { signal } = new AbortController();
  const vectors: Float32Array[] = [];
  try {
    for (const batch of chunksOf(texts, BATCH)) {
      const file = join(CACHE, `${digestOf([embedder.id, purpose, batch])}.f32`);
      if (!existsSync(file)) {
        if (vectors.length % (10 * BATCH) === 0) {
          console.error(`Embedding, once: ${vectors.length} of ${texts.length} done…`);
        }
        await save(file, await embedder.embed(batch, { purpose, signal }));
      }
      vectors.push(...(await load(file, batch.length)));
    }
    return vectors;
  } finally {
    await embedder.close();
  }
}

export const digestOf = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);

async function save(file: string, vectors: readonly Float32Array[]): Promise<void> {
  const unfinished = `${file}.${process.pid}`;
  await writeFile(unfinished, vectors);
  await rename(unfinished, file);
}

async function load(file: string, count: number): Promise<Float32Array[]> {
  const { buffer } = new Uint8Array(await readFile(file));
  const rowBytes = DIMENSIONS * Float32Array.BYTES_PER_ELEMENT;
  if (buffer.byteLength !== count * rowBytes) throw new Error(`${file} is damaged. Delete it.`);
  return Array.from(
    { length: count },
    (_, row) => new Float32Array(buffer, row * rowBytes, DIMENSIONS),
  );
}
