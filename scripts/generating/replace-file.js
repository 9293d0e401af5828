import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";

/**
 * Writes by rename, and only if the text differs: another command may be running from the file.
 * @param {string} path
 * @param {string} text
 */
export async function replaceFile(path, text) {
  if (text === (await readFile(path, "utf8").catch(() => undefined))) return;
  await mkdir(dirname(path), { recursive: true });
  const partial = `${path}.${randomUUID()}`;
  await writeFile(partial, text);
  await rename(partial, path);
}
