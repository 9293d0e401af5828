import { stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Address, isFolder, serverKindOf } from "../../adapters/servers/address.ts";
import type { ScopeKeys } from "../../index.ts";
import { defaultStoreFolder } from "../../node-platform.ts";
import { Failure, misuse } from "./failure.ts";
import { DEFAULT_SCOPE } from "./flags.ts";
import type { Io } from "./io.ts";
import { type Learning, type LearningFlags, learningOf } from "./learning.ts";
import { withoutPasswords } from "./terminal/passwords.ts";

export interface GlobalFlags extends LearningFlags {
  readonly store?: string;
  readonly scope?: ScopeKeys;
  readonly embedder?: string;
  readonly reranker?: string | true;
  readonly wait: boolean;
}

/** The global options, once the environment and the defaults have had their say. */
export interface Settings {
  /** It may hold a password. */
  readonly store: string;
  readonly shownStore: string;
  /** On a server, whose other scopes are for its own nodes to see to. */
  readonly isShared: boolean;
  readonly isDefaultStore: boolean;
  /** Absent when the store is not a folder. */
  readonly storeFile: string | undefined;
  readonly keys: ScopeKeys;
  readonly embedder: string | false | undefined;
  readonly reranker: string | boolean;
  readonly learning: Learning;
  readonly wait: boolean;
}

export function settingsOf(flags: GlobalFlags, env: Io["env"]): Settings {
  // An unset shell variable must not come to mean the working folder.
  if (flags.store?.trim() === "") throw misuse("--store is empty. Give it a folder or an address.");
  const named = flags.store ?? (env.ANNALS_STORE?.trim() || undefined);
  const embedder = flags.embedder ?? (env.ANNALS_EMBEDDER?.trim() || undefined);
  const reranker = flags.reranker ?? (env.ANNALS_RERANKER?.trim() || "none");
  const location = named ?? defaultStoreFolder();
  const store = isFolder(location) ? resolve(location) : location;
  const isShared = serverKindOf(location) !== undefined;
  return {
    store,
    shownStore: isShared ? new Address(store).shown : withoutPasswords(store),
    isShared,
    isDefaultStore: named === undefined,
    storeFile: isFolder(location) ? join(store, "memory.sqlite3") : undefined,
    keys: flags.scope ?? DEFAULT_SCOPE,
    embedder: embedder === "none" ? false : embedder,
    reranker: reranker === "none" ? false : reranker === "default" || reranker,
    learning: learningOf(flags, env),
    wait: flags.wait,
  };
}

/** What to open so that nothing is created: a store that is yet to be written reads as empty. */
export async function existingStore({ store, storeFile, isDefaultStore }: Settings) {
  const [, pglite] = /^pglite:\/\/(.+)/i.exec(store) ?? [];
  if (pglite && (await isMissing(pglite))) throw noStoreAt(store);
  if (storeFile === undefined || !(await isMissing(storeFile))) return store;
  if (isDefaultStore || !(await isMissing(store))) return ":memory:";
  throw noStoreAt(store);
}

/** For commands that would mislead if they took a missing store for an empty one. */
export async function requireStore({ store, storeFile }: Settings, advice?: string): Promise<void> {
  // Any other store says so itself as it opens.
  if (store === ":memory:" || (storeFile && (await isMissing(storeFile))))
    throw noStoreAt(store, advice);
}

const noStoreAt = (
  store: string,
  advice = "Check --store or ANNALS_STORE. To start a store there, import, observe or remember.",
): Failure =>
  new Failure("store_unavailable", `There is no store at ${store}.`, { advice: [advice] });

/** Any other fault is left for the engine to explain. */
const isMissing = (path: string): Promise<boolean> =>
  stat(path).then(
    () => false,
    (error: NodeJS.ErrnoException) => error.code === "ENOENT",
  );
