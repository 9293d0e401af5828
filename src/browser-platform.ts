/** A page or a worker. Bundlers put this in the place of node-platform.ts, as package.json says. */
import { browserEmbedder, browserReranker } from "./adapters/embedders/in-browser.ts";
import { recentDatabase } from "./adapters/recent/index.ts";
import { workerSteps } from "./adapters/steps/in-worker.ts";
import { openIndexedDbStore } from "./adapters/stores/indexeddb/index.ts";
import { browserTabs } from "./adapters/tabs/browser-tabs.ts";
import { AnnalsError } from "./domain/errors.ts";
import { defined } from "./domain/values.ts";
import { type Platform, schemeOf, unknownStore } from "./platform.ts";

export const platform: Platform = {
  async openStore(location = "idb://annals") {
    const name = /^idb:\/\/(.+)/i.exec(location)?.[1];
    if (/^idb:\/\/$/i.test(location))
      throw new AnnalsError("invalid_input", 'The store needs a name, as in "idb://annals".');
    if (name === undefined) throw unknownStore(schemeOf(location), '"idb://" and a name');
    const store = await openIndexedDbStore(name);
    return { store, shared: { tabs: browserTabs(name), database: recentDatabase(name) } };
  },

  embedder: (model, onDownload) => browserEmbedder(defined({ model, onDownload })),

  reranker: (model, onDownload) => browserReranker({ model, onDownload }),

  steps: workerSteps,

  async *importer(sources, options) {
    const [{ createImporter }, { browserFiles }] = await Promise.all([
      import("./adapters/importers/index.ts"),
      import("./adapters/importers/browser-files.ts"),
    ]);
    yield* createImporter(browserFiles)(sources, options);
  },

  readFile() {
    throw new AnnalsError(
      "invalid_input",
      "A browser cannot read a path. Pass a File, a Blob or a stream.",
    );
  },

  spool: async () => (await import("./adapters/backups/browser-spool.ts")).browserSpool(),

  timers: {
    setTimeout: (callback, delayMs) => setTimeout(callback, delayMs),
    clearTimeout: (timer) => clearTimeout(timer as number),
  },

  breathe: nextTask,

  answersEarly: true,
};

const waiting: (() => void)[] = [];
/** One for all, because collecting thousands of ports holds up the page. */
let channel: MessageChannel | undefined;

/** A message, because a hidden tab runs its timers once a second at best. */
function nextTask(): Promise<void> {
  if (!channel) {
    channel = new MessageChannel();
    channel.port1.addEventListener("message", () => waiting.shift()?.());
    channel.port1.start();
  }
  channel.port2.postMessage(undefined);
  return new Promise((resolve) => waiting.push(resolve));
}
