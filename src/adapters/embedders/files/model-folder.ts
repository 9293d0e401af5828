import { createHash, type Hash } from "node:crypto";
import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { type ModelFiles, SETTINGS_FILES, WEIGHTS_FILES } from "./model-files.ts";

const SAMPLES_PER_FILE = 256;
const SAMPLE_BYTES = 1024;

/** The model in a folder of the user's own. Throws if a file is missing. */
export function folderModelFiles(folder: string): ModelFiles {
  if (!existsSync(folder)) {
    throw new Error(
      `there is no folder ${folder}. Check the path, or give a hub name of the form owner/model.`,
    );
  }
  const has = (file: string) => existsSync(join(folder, file));
  const weights = WEIGHTS_FILES.find(has);
  const missing: string[] = SETTINGS_FILES.filter((file) => !has(file));
  if (weights && missing.length === 0) return { folder, weights };

  if (!weights) missing.push(WEIGHTS_FILES.join(" or "));
  throw new Error(`${folder} lacks ${missing.join(", ")}. Copy the model's ONNX export there.`);
}

/**
 * Tells models apart by content, since a fine-tuned model keeps the name of its base in
 * config.json. It reads samples, so it takes the same few milliseconds for a model of any size.
 */
export function folderFingerprint(folder: string): string {
  const hash = createHash("sha256");
  try {
    const { weights } = folderModelFiles(folder);
    for (const file of ["tokenizer.json", weights]) sample(join(folder, file), hash);
  } catch {
    // Loading will say what is wrong. Until then the path is all that names this model.
    hash.update(folder);
  }
  return hash.digest("hex").slice(0, 16);
}

function sample(path: string, hash: Hash): void {
  const descriptor = openSync(path, "r");
  try {
    const { size } = fstatSync(descriptor);
    const stride = Math.max(SAMPLE_BYTES, Math.ceil(size / SAMPLES_PER_FILE));
    const bytes = new Uint8Array(SAMPLE_BYTES);
    hash.update(`${size}:`);
    for (let position = 0; position < size; position += stride) {
      hash.update(bytes.subarray(0, readSync(descriptor, bytes, 0, SAMPLE_BYTES, position)));
    }
  } finally {
    closeSync(descriptor);
  }
}
