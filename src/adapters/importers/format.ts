import type { ImportItem } from "../../domain/ports/importer.ts";
import type { Peekable } from "./bytes/peekable.ts";
import type { JsonObject } from "./json/values.ts";

export interface TextFile {
  readonly name: string;
  readonly utf8: Peekable;
  /** Whether it was found in a zip or folder, and not given by itself. */
  readonly isEnclosed: boolean;
}

/** One product's user. The same id in another product may be someone else. */
export interface Owner {
  readonly product: string;
  /** Absent where a record does not say whose it is. */
  readonly id: string | undefined;
}

/** An item, with whose it is if its product can export several users at once. */
export type OwnedItem = ImportItem & { readonly owner?: Owner };

/**
 * One product's export. An instance serves one import, so it may remember what it has seen.
 * A format claims either whole files or single JSON records, and gives `undefined` for the rest.
 */
export interface Format {
  /** Completes "Annals reads …". */
  readonly description: string;
  /** Whether it has met anything worth importing, even if that gave no items. */
  readonly found: boolean;
  /** Only peeks at a file that it does not claim. */
  claimFile?(file: TextFile): Promise<AsyncIterable<ImportItem> | undefined>;
  claimRecord?(record: JsonObject, file: string): readonly OwnedItem[] | undefined;
  /** What a person would know a user by, where ids say nothing. */
  nameOfUser?(id: string): string | undefined;
  /** Whether a file or zip of this name that no format claims is a problem or merely skipped. */
  expects?(name: string): "content" | "nothing" | undefined;
  /** What could not be said until every file, named in `names`, had been read. */
  finish?(names: readonly string[]): Iterable<OwnedItem>;
}

/** Reads one file. Returns whether it is accounted for; if not, the caller reports it. */
export type Reading = AsyncGenerator<OwnedItem, boolean>;
