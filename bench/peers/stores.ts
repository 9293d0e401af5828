import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { join } from "node:path";

/** The folder `name` in `stores`, which `fill` makes unless an earlier run finished it. */
export async function builtOnce(
  stores: string,
  name: string,
  fill: (folder: string) => Promise<void> | void,
): Promise<string> {
  const folder = join(stores, name);
  if (existsSync(folder)) return folder;
  await mkdir(stores, { recursive: true });
  // A folder of its own, because another run may be building the same store.
  const unfinished = await mkdtemp(`${folder}.unfinished-`);
  try {
    await fill(unfinished);
    if (!existsSync(folder)) await rename(unfinished, folder);
  } finally {
    await rm(unfinished, { recursive: true, force: true });
  }
  return folder;
}
