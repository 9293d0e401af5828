import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";

/** The folder `name` in `stores`, which `fill` makes unless an earlier run finished it. */
export async function builtOnce(
  stores: string,
  name: string,
  fill: (folder: string) => Promise<void> | void,
): Promise<string> {
  const folder = join(stores, name);
  if (existsSync(folder)) return folder;
  const unfinished = `${folder}.unfinished`;
  await rm(unfinished, { recursive: true, force: true });
  await mkdir(unfinished, { recursive: true, mode: 0o700 });
  await fill(unfinished);
  await rename(unfinished, folder);
  return folder;
}
