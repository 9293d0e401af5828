import { AnnalsError, messageOf } from "../../../domain/errors.ts";

/** Thrown where a record is missing or misshapen, for `explain` to say in which store. */
export class Damage extends Error {}

const storeAt = (name: string) => `idb://${name}`;

export const missingIndexedDb = (name: string): AnnalsError =>
  new AnnalsError(
    "store_unavailable",
    `${storeAt(name)} needs IndexedDB, which is missing or turned off here. ` +
      'Allow this site to store data, or use store: ":memory:".',
  );

export const busy = (name: string): AnnalsError =>
  new AnnalsError(
    "store_busy",
    `Another tab is holding ${storeAt(name)}, and may be frozen. Nothing was written. ` +
      "Try again, or close that tab.",
  );

export const tooNew = (name: string, version: number): AnnalsError =>
  new AnnalsError(
    "store_too_new",
    `${storeAt(name)} is in format ${version}, from a newer Annals, and has been left as it is. ` +
      "Reload the page, or upgrade Annals.",
  );

export const foreign = (name: string): AnnalsError =>
  new AnnalsError(
    "store_damaged",
    `The IndexedDB database "${name}" is not an Annals store, and has been left as it is. ` +
      "Choose another name.",
  );

export const deleted = (name: string): AnnalsError =>
  new AnnalsError(
    "store_unavailable",
    `${storeAt(name)} was deleted while it was open, perhaps with the site's data. ` +
      "Open it again to start afresh, and restore a backup if there is one.",
  );

export const storeClosed = (): AnnalsError => new AnnalsError("closed", "The store is closed.");

export const isNamed = (cause: unknown, name: string): boolean =>
  cause instanceof Error && cause.name === name;

export function explain(cause: unknown, name: string): AnnalsError {
  if (cause instanceof AnnalsError) return cause;
  const words = messageOf(cause);
  if (isNamed(cause, "QuotaExceededError")) {
    return new AnnalsError(
      "store_full",
      `The browser gives ${storeAt(name)} no more room. Nothing was lost. ` +
        "Free some disk space or some of this site's data, and try again.",
      { cause },
    );
  }
  // Chromium keeps a large value in a file of its own, and says this when the file is gone.
  if (cause instanceof Damage || isNamed(cause, "NotReadableError")) {
    return new AnnalsError(
      "store_damaged",
      `${storeAt(name)} is damaged (${words}). Repair it from a backup, or restore one under a new name.`,
      { cause },
    );
  }
  return new AnnalsError(
    "store_unavailable",
    `The browser cannot use ${storeAt(name)} (${words}). ` +
      "Check that this site may store data and that the disk has room, and try again.",
    { cause },
  );
}
