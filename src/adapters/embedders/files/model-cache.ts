import { join } from "node:path";
import { messageOf } from "../../../domain/errors.ts";
import { isIntact, writeChecksummed } from "./checksummed-file.ts";
import { NotFoundError } from "./fetch-file.ts";
import { download, DownloadError, type HubModel } from "./hub.ts";
import { type ModelFiles, SETTINGS_FILES, WEIGHTS_FILES } from "./model-files.ts";
import { notOnHub } from "./model-names.ts";

export interface CachedModel extends HubModel {
  /** This model's place in the cache. */
  readonly folder: string;
}

/** A hub model's files. Only those that are missing from the cache, or damaged, are fetched. */
export async function cachedModelFiles(cached: CachedModel): Promise<ModelFiles> {
  for (const file of SETTINGS_FILES) await oneOf([file], cached);
  return { folder: cached.folder, weights: await oneOf(WEIGHTS_FILES, cached) };
}

/** The first of `files` that the cache holds, else the first that the hub has. */
async function oneOf(files: readonly string[], cached: CachedModel): Promise<string> {
  for (const file of files) if (await isIntact(join(cached.folder, file))) return file;
  for (const file of files) if (await fetchIfOnHub(file, cached)) return file;
  throw new Error(notOnHub(files));
}

async function fetchIfOnHub(file: string, cached: CachedModel): Promise<boolean> {
  try {
    await writeChecksummed(join(cached.folder, file), download(file, cached));
    return true;
  } catch (cause) {
    if (cause instanceof NotFoundError) return false;
    if (cause instanceof DownloadError) throw cause;
    throw new Error(
      `it could not be saved in ${cached.folder} (${messageOf(cause)}). ` +
        `Make room there, or set ANNALS_MODEL_CACHE to a folder you can write to.`,
      { cause },
    );
  }
}
