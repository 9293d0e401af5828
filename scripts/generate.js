// Writes the git-ignored `*.generated.*` files that the source needs in order to run.
import { randomUUID } from "node:crypto";
import { readFile, rename, writeFile } from "node:fs/promises";
import { bundleEmbeddingProcess } from "./generators/embedding-process.js";
import { assembleVectorScan } from "./generators/vector-scan.js";

const files = (await Promise.all([assembleVectorScan(), bundleEmbeddingProcess()])).flat();

for (const { path, text } of files) {
  if (text === (await readFile(path, "utf8").catch(() => undefined))) continue;
  // Another command may be running from these files.
  const partial = `${path}.${randomUUID()}`;
  await writeFile(partial, text);
  await rename(partial, path);
}
