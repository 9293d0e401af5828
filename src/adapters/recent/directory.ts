/**
 * PGlite has no lock of its own, and a frozen tab may wake and write its stale copy of the files.
 * So each directory has a Web Lock, and a tab that cannot get it starts a directory of its own.
 */
import { AnnalsError } from "../../domain/errors.ts";

/** PGlite names each directory's IndexedDB database by its path. */
const ROOT = "/pglite/";
/** Long enough for a tab that has just lost the lead to let go. */
const HANDOVER_MS = 2000;

/** Resolves to a directory that is this caller's alone until `released` settles. */
export async function claimDirectory(
  store: string,
  { isFresh, signal }: { isFresh: boolean; signal: AbortSignal },
  released: Promise<unknown>,
): Promise<string> {
  if (!navigator.locks) {
    const message = "The database of recent events needs Web Locks. Serve the page over HTTPS.";
    throw new AnnalsError("unsupported", message);
  }
  const prefix = `annals-recent@${encodeURIComponent(store)}@`;
  const existing = (await indexedDB.databases())
    .flatMap(({ name }) => (name?.startsWith(ROOT + prefix) ? name.slice(ROOT.length) : []))
    .toSorted();

  const hold = (directory: string, until: AbortSignal) =>
    new Promise<string>((resolve, reject) => {
      const granted = () => (resolve(directory), released);
      navigator.locks.request(directory, { signal: until }, granted).catch(reject);
    });
  const newest = isFresh ? undefined : existing.at(-1);
  const patience = AbortSignal.any([signal, AbortSignal.timeout(HANDOVER_MS)]);
  const directory =
    (newest && (await hold(newest, patience).catch(() => undefined))) ??
    (await hold(`${prefix}${Date.now()}-${crypto.randomUUID()}`, signal));

  for (const old of existing.filter((name) => name !== directory)) {
    // One that is still held when this tab stops is left for the next leader.
    navigator.locks.request(old, { signal }, () => remove(old)).catch(() => undefined);
  }
  return directory;
}

const remove = (directory: string): Promise<unknown> =>
  new Promise((resolve) => {
    const request = indexedDB.deleteDatabase(ROOT + directory);
    request.addEventListener("success", resolve);
    request.addEventListener("error", resolve);
  });
