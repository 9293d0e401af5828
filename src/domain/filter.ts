import type { Metadata } from "./events.ts";
import { canonicalJson } from "./keys.ts";

/** Every field that is given must be equal. A passage has no `kind` or `entity`. */
export interface Filter {
  readonly kind?: string | undefined;
  readonly entity?: string | undefined;
  readonly author?: string | undefined;
  /** Each of these entries; others are ignored. */
  readonly metadata?: Metadata | undefined;
}

interface Labelled {
  readonly kind?: string | undefined;
  readonly entities?: readonly string[] | undefined;
  readonly author?: string | undefined;
  readonly metadata?: Metadata | undefined;
}

export const matches = (item: Labelled, { kind, entity, author, metadata }: Filter = {}): boolean =>
  (kind === undefined || item.kind === kind) &&
  (author === undefined || item.author === author) &&
  (entity === undefined || (item.entities ?? []).includes(entity)) &&
  Object.entries(metadata ?? {}).every(
    ([name, value]) =>
      Object.hasOwn(item.metadata ?? {}, name) &&
      canonicalJson(item.metadata?.[name]) === canonicalJson(value),
  );
