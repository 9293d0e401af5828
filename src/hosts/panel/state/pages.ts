import type { Page, Paging } from "../../../index.ts";
import type { View } from "../parts/view.ts";
import { Query, type QueryOptions } from "./query.ts";

const PAGE_SIZE = 100;
const MAX_PAGE_SIZE = 1000;
const ROWS_AHEAD = 40;

/** A list that is read as far as it is scrolled. A refresh reads again only as far as is in sight. */
export class Pages<Listing extends Page<unknown>> extends Query<Listing> {
  readonly #read: (paging: Paging) => Promise<Listing>;
  #lastInSight = 0;

  constructor(host: View, read: (paging: Paging) => Promise<Listing>, options: QueryOptions = {}) {
    super(host, () => this.#fromTheTop(), { lingers: true, ...options });
    this.#read = read;
  }

  readonly reach = (index: number): void => {
    this.#lastInSight = index;
    const { value } = this;
    if (value?.cursor === undefined || index + ROWS_AHEAD < value.items.length) return;
    this.extend((listing) => this.#longer(listing, PAGE_SIZE));
  };

  async #fromTheTop(): Promise<Listing> {
    if (this.isLingering) this.#lastInSight = 0;
    let listing = await this.#read({ limit: PAGE_SIZE });
    const missing = () => this.#lastInSight + ROWS_AHEAD - listing.items.length;
    while (listing.cursor !== undefined && missing() > 0) {
      listing = await this.#longer(listing, Math.min(missing() + PAGE_SIZE, MAX_PAGE_SIZE));
    }
    return listing;
  }

  async #longer(listing: Listing, limit: number): Promise<Listing> {
    const next = await this.#read({ limit, cursor: listing.cursor });
    return { ...next, items: [...listing.items, ...next.items] };
  }
}
