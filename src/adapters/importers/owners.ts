import { AnnalsError } from "../../domain/errors.ts";
import type { ImportItem } from "../../domain/ports/importer.ts";
import { quoted } from "../../domain/text.ts";
import type { Format, OwnedItem, Owner } from "./format.ts";
import { listOf, skipped } from "./problems.ts";

/** Keeps the users of an export apart: one import takes the records of one of them. */
export class Owners {
  readonly #chosen: string | undefined;
  readonly #idsByProduct = new Map<string, Set<string>>();

  constructor(chosen: string | undefined) {
    this.#chosen = chosen;
  }

  note({ owner }: OwnedItem): void {
    if (owner?.id === undefined) return;
    const ids = this.#idsByProduct.get(owner.product) ?? new Set();
    this.#idsByProduct.set(owner.product, ids.add(owner.id));
  }

  /** Once every item has been noted, refuses an import that does not come down to one user. */
  assertChosen(formats: readonly Format[]): void {
    const chosen = this.#chosen;
    const groups = [...this.#idsByProduct.values()];
    const users = [...new Set(groups.flatMap((ids) => [...ids]))].toSorted();
    if (chosen === undefined ? groups.every(({ size }) => size === 1) : users.includes(chosen))
      return;

    const names = new Map(
      users.flatMap((id) => {
        const name = formats.map((format) => format.nameOfUser?.(id)).find(Boolean);
        return name ? [[id, name] as const] : [];
      }),
    );
    const listed = listOf(
      users.map((id) => quoted(id) + (names.has(id) ? ` (${names.get(id)})` : "")),
    );
    const cause =
      chosen === undefined
        ? `The export holds ${users.length} users: ${listed}. Choose one with sourceUser.`
        : users.length > 0
          ? `The export has no user ${quoted(chosen)}. Set sourceUser to one that it has: ${listed}.`
          : `The export names no users, so it has no ${quoted(chosen)}. Leave out sourceUser.`;
    throw new AnnalsError("invalid_input", `${cause} Nothing was imported.`, {
      details: { users, names: Object.fromEntries(names) },
    });
  }

  async *select(items: AsyncIterable<OwnedItem>): AsyncGenerator<ImportItem> {
    let others = 0;
    for await (const { owner, ...item } of items) {
      if (!owner || this.#isChosen(owner)) yield item;
      else if (item.type === "conversation" || item.type === "memory") others++;
    }
    if (others > 0) yield skipped(`records of other users, or of none (${others})`);
  }

  /** A record that names no one is taken only where there is no one else that it could belong to. */
  #isChosen({ product, id }: Owner): boolean {
    const candidates = id === undefined ? [...(this.#idsByProduct.get(product) ?? [])] : [id];
    return this.#chosen === undefined || candidates.every((user) => user === this.#chosen);
  }
}
