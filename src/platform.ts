import type { Timers } from "./actors/runtime.ts";
import { AnnalsError } from "./domain/errors.ts";
import type { Spool } from "./domain/ports/bytes.ts";
import type { DownloadProgress, OwnEmbedder } from "./domain/ports/embedder.ts";
import type { Importer } from "./domain/ports/importer.ts";
import type { OnDeviceSteps } from "./domain/ports/learning.ts";
import type { RecentDatabase } from "./domain/ports/recent.ts";
import type { OwnReranker } from "./domain/ports/reranker.ts";
import type { Store } from "./domain/ports/store.ts";
import type { Tabs } from "./domain/ports/tabs.ts";

/** All that differs between the runtimes that Annals works in. */
export interface Platform {
  /** With no location, the platform's default. */
  openStore(location: string | undefined): Promise<OpenStore>;
  /** With no model, the default one. Loads nothing until it is used. */
  embedder(
    model: string | undefined,
    onDownload: ((progress: DownloadProgress) => void) | undefined,
  ): OwnEmbedder;
  /** The same for a reranker. */
  reranker(
    model: string | undefined,
    onDownload: ((progress: DownloadProgress) => void) | undefined,
  ): OwnReranker;
  steps(): OnDeviceSteps;
  readonly importer: Importer;
  readFile(path: string): AsyncIterable<Uint8Array>;
  spool(): Promise<Spool>;
  readonly timers: Timers;
  breathe(this: void): Promise<void>;
  /** Whether a search answers from what is loaded, sooner than wait for the rest. */
  readonly answersEarly: boolean;
}

export interface OpenStore {
  readonly store: Store;
  /** For a store that a browser's tabs share. */
  readonly shared?: { readonly tabs: Tabs; readonly database: RecentDatabase };
}

export const schemeOf = (location: string): string | undefined =>
  /^([a-z][a-z\d+.-]+):\/\//i.exec(location)?.[1];

/** Only the scheme is named: the rest of a URL may hold a password. */
export const unknownStore = (scheme: string | undefined, usual: string): AnnalsError =>
  new AnnalsError(
    "invalid_input",
    `There is no store for ${scheme ? `${scheme}:// addresses` : "folders"} here. Give ${usual}, ":memory:" or a store adapter.`,
  );
