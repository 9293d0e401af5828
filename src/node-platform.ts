/** Node, and Deno through its Node compatibility. */
import { hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { clearTimeout, setTimeout } from "node:timers";
import { setImmediate } from "node:timers/promises";
import envPaths from "env-paths";
import { nodeSpool } from "./adapters/backups/node-spool.ts";
import {
  DEFAULT_MODEL,
  DEFAULT_RERANKER,
  onDeviceEmbedder,
  onDeviceReranker,
} from "./adapters/embedders/on-device.ts";
import { isFolder, serverKindOf } from "./adapters/servers/address.ts";
import { inProcessSteps } from "./adapters/steps/in-process.ts";
import { openSqliteStore } from "./adapters/stores/sqlite/index.ts";
import { digestWith } from "./domain/digest.ts";
import { AnnalsError } from "./domain/errors.ts";
import type { Store } from "./domain/ports/store.ts";
import { defined } from "./domain/values.ts";
import { type Platform, schemeOf, unknownStore } from "./platform.ts";

/** A longer wait is for a retry or a tidy-up, which is no reason for a program to stay alive. */
const KEEPS_ALIVE_MS = 1000;

digestWith((text) => hash("sha256", text));

export const defaultStoreFolder = (): string => envPaths("annals", { suffix: "" }).data;

async function storeAt(location: string): Promise<Store> {
  const scheme = schemeOf(location)?.toLowerCase();
  if (isFolder(location)) return openSqliteStore(location);
  if (scheme === "pglite") {
    const { openPgliteStore } = await import("./adapters/stores/postgres/pglite.ts");
    return openPgliteStore(location.slice("pglite://".length));
  }
  if (serverKindOf(location)) return (await import("./servers.ts")).serverStore(location);
  if (scheme === "pinecone") {
    throw new AnnalsError(
      "unsupported",
      "Pinecone cannot hold memory: it has no atomic writes over several records, no ordered log, and a read may miss the last write. It can serve Knowledge packages.",
    );
  }
  if (scheme === undefined)
    throw new AnnalsError(
      "invalid_input",
      "The store looks like a mistyped address. Write it as postgres://user@host/database or redis://host.",
    );
  throw unknownStore(scheme, "a folder, a postgres://, pglite:// or redis:// address");
}

export const platform: Platform = {
  async openStore(location = defaultStoreFolder()) {
    return { store: await storeAt(location) };
  },

  embedder: (model = DEFAULT_MODEL, onDownload) => onDeviceEmbedder(defined({ model, onDownload })),

  reranker: (model = DEFAULT_RERANKER, onDownload) =>
    onDeviceReranker(defined({ model, onDownload })),

  steps: inProcessSteps,

  // Loaded on first use: most programs never import anything.
  async *importer(sources, options) {
    const [{ createImporter }, { nodeFiles }] = await Promise.all([
      import("./adapters/importers/index.ts"),
      import("./adapters/importers/node-files.ts"),
    ]);
    yield* createImporter(nodeFiles)(sources, options);
  },

  readFile: (path) => createReadStream(path),

  spool: nodeSpool,

  timers: {
    setTimeout(callback, delayMs) {
      const timer = setTimeout(callback, delayMs);
      return delayMs > KEEPS_ALIVE_MS ? timer.unref() : timer;
    },
    clearTimeout: (timer) => clearTimeout(timer as NodeJS.Timeout),
  },

  breathe: () => setImmediate(),

  answersEarly: false,
};
