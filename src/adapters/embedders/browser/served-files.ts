import type { DownloadProgress } from "../../../domain/ports/embedder.ts";
import { fetchFile, NotFoundError, whyNotFetched, WrongContentError } from "../files/fetch-file.ts";
import { SETTINGS_FILES, WEIGHTS_FILES } from "../files/model-files.ts";
import { notOnHub } from "../files/model-names.ts";
import type { ServedModel } from "./contract.ts";
import { readCached } from "./file-cache.ts";

interface ServedFile {
  readonly name: string;
  readonly url: string;
  readonly bytes: ArrayBuffer;
  readonly isCached: boolean;
}

export interface ServedFiles {
  readonly settings: readonly ServedFile[];
  readonly weights: ServedFile;
}

interface Source extends ServedModel {
  readonly onDownload: (progress: DownloadProgress) => void;
}

/** A model's files. Only those that are missing from the cache are fetched. */
export async function servedFiles(source: Source): Promise<ServedFiles> {
  const settings: ServedFile[] = [];
  for (const name of SETTINGS_FILES) settings.push(await oneOf([name], source));
  return { settings, weights: await oneOf(WEIGHTS_FILES, source) };
}

/** The first of `names` that the cache holds, else the first that the server has. */
async function oneOf(names: readonly string[], source: Source): Promise<ServedFile> {
  const files = names.map((name) => ({ name, url: urlOf(name, source) }));
  for (const file of files) {
    const bytes = await readCached(file.url);
    if (bytes) return { ...file, bytes, isCached: true };
  }
  for (const { name, url } of files) {
    const bytes = await fetchIfServed(name, url, source);
    if (bytes) return { name, url, bytes, isCached: false };
  }
  if (source.isOnHub) throw new Error(notOnHub(names));
  throw new Error(
    `${source.folder} does not serve ${names.join(" or ")}: it is not found, or a web page ` +
      `comes instead. Check the path, and copy the model's ONNX export there.`,
  );
}

function urlOf(name: string, { folder }: Source): string {
  const url = new URL(folder);
  url.pathname = `${url.pathname.replace(/\/$/, "")}/${name}`;
  return url.href;
}

async function fetchIfServed(
  file: string,
  url: string,
  { model, folder, isOnHub, onDownload }: Source,
): Promise<ArrayBuffer | undefined> {
  const chunks: BlobPart[] = [];
  const stream = fetchFile(file, {
    url,
    // A wrong answer must not outlive its cause in the HTTP cache.
    init: { cache: "no-cache", referrerPolicy: "no-referrer" },
    onProgress: (progress) => onDownload({ model, file, ...progress }),
  });
  try {
    for await (const chunk of stream) chunks.push(chunk);
    return await new Blob(chunks).arrayBuffer();
  } catch (cause) {
    // The server of a single-page app answers for a missing file with its index.html.
    const isMissing = cause instanceof WrongContentError && !isOnHub;
    if (isMissing || cause instanceof NotFoundError) return undefined;
    const advice = isOnHub
      ? `the page's connect-src, or serve the model from a folder of your own`
      : `the page's connect-src, and that another origin allows this one by CORS`;
    throw new Error(`${whyNotFetched(file, folder, cause)}. Check the connection and ${advice}.`, {
      cause,
    });
  }
}
