import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import envPaths from "env-paths";
import type { DownloadProgress } from "../../../domain/ports/embedder.ts";
import { cachedModelFiles } from "./model-cache.ts";
import type { ModelFiles } from "./model-files.ts";
import { folderFingerprint, folderModelFiles } from "./model-folder.ts";
import { DEFAULT_MODEL, HUB, isHubName } from "./model-names.ts";

/** Lets a copy of the default model in a folder use the vectors that the hub's copy made. */
const DEFAULT_MODEL_FINGERPRINT = "053a7703a7c3e94a";

export interface ModelSource {
  /** The same on every machine, and different for different models. */
  readonly id: string;
  files(signal: AbortSignal): Promise<ModelFiles>;
}

export interface SourceOptions {
  /** A name on the Hugging Face hub, or a folder. */
  readonly model: string;
  /** Where hub models are kept. Defaults to `ANNALS_MODEL_CACHE`, then the user's cache directory. */
  readonly cacheDir?: string;
  readonly onDownload?: (progress: DownloadProgress) => void;
}

/** Reads `model` as a hub name if it looks like one and no such folder exists. */
export const modelSource = (options: SourceOptions): ModelSource =>
  isHubName(options.model) && !existsSync(options.model)
    ? hubSource(options)
    : folderSource(resolve(options.model));

function hubSource({ model, cacheDir, onDownload }: SourceOptions): ModelSource {
  const folder = resolve(cacheDir ?? defaultCacheDir(), model);
  const endpoint = process.env.HF_ENDPOINT || HUB;
  return {
    id: model,
    files: (signal) => cachedModelFiles({ model, folder, endpoint, onDownload, signal }),
  };
}

function folderSource(folder: string): ModelSource {
  const fingerprint = folderFingerprint(folder);
  return {
    id: fingerprint === DEFAULT_MODEL_FINGERPRINT ? DEFAULT_MODEL : `folder-${fingerprint}`,
    files: async () => folderModelFiles(folder),
  };
}

const defaultCacheDir = (): string =>
  process.env.ANNALS_MODEL_CACHE || join(envPaths("annals", { suffix: "" }).cache, "models");
