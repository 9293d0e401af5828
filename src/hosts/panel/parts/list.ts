import type { VisibilityChangedEvent } from "@lit-labs/virtualizer/events.js";
import { flow } from "@lit-labs/virtualizer/layouts/flow.js";
import { virtualize } from "@lit-labs/virtualizer/virtualize.js";
import { html, nothing, type PropertyDeclarations, type PropertyValues } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Page } from "../../../index.ts";
import type { Pages } from "../state/pages.ts";
import { define, View } from "./view.ts";

export interface Rows<Item> {
  readonly label: string;
  readonly items: readonly Item[];
  readonly hasMore?: boolean;
  readonly identify: (item: Item) => string;
  readonly show: (item: Item, previous: Item | undefined) => unknown;
  readonly open: (item: Item) => void;
  /** Told the index of the last row in sight. */
  readonly reach?: (index: number) => void;
}

const ROWS_A_PAGE = 8;

/** Draws only the rows in sight. The list holds the focus, so that none is lost as rows come and go. */
class List<Item> extends View {
  static override properties: PropertyDeclarations = {
    rows: { attribute: false },
    active: { state: true },
    sight: { state: true },
  };

  declare rows: Rows<Item>;
  /** The identity of the row that the keyboard is on, which outlasts a change in its position. */
  declare private active: string | undefined;
  declare private sight: { first: number; last: number } | undefined;
  #index = 0;

  protected override willUpdate(changed: PropertyValues): void {
    if (!changed.has("rows")) return;
    const { items, identify } = this.rows;
    const found = items.findIndex((item) => identify(item) === this.active);
    this.#index = found < 0 ? Math.min(this.#index, items.length - 1) : found;
  }

  protected override render() {
    const { label, items } = this.rows;
    const { first = 0, last = -1 } = this.sight ?? {};
    const isInSight = this.#index >= first && this.#index <= last;
    return html`<div
      class="list"
      role="listbox"
      tabindex="0"
      aria-label=${label}
      aria-activedescendant=${isInSight ? `row-${this.#index}` : nothing}
      @keydown=${this.#onKey}
    >
      <div role="none" @visibilityChanged=${this.#onSight}>
        ${virtualize({
          items: items as Item[],
          layout: flow(),
          // By position, so that a row whose memory is gone is overwritten at the next render.
          keyFunction: (_item, index) => index,
          renderItem: (_item, index) => this.#row(index),
        })}
      </div>
    </div>`;
  }

  protected override updated(): void {
    if (this.sight) this.rows.reach?.(this.sight.last);
  }

  #row(index: number) {
    const { items, hasMore, show, open } = this.rows;
    const item = items[index];
    if (item === undefined) return html`<div role="none"></div>`;
    const choose = () => {
      this.#activate(index);
      open(item);
    };
    return html`<div
      id="row-${index}"
      role="option"
      aria-selected=${index === this.#index}
      aria-posinset=${index + 1}
      aria-setsize=${hasMore ? -1 : items.length}
      @click=${choose}
    >
      ${show(item, items[index - 1])}
    </div>`;
  }

  #activate(index: number): void {
    const item = this.rows.items[index];
    if (item === undefined) return;
    this.#index = index;
    this.active = this.rows.identify(item);
    this.requestUpdate();
  }

  readonly #onSight = ({ first, last }: VisibilityChangedEvent): void => {
    if (last >= 0) this.sight = { first, last };
  };

  readonly #onKey = (event: KeyboardEvent): void => {
    const { items, open } = this.rows;
    const item = items[this.#index];
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: ROWS_A_PAGE,
      PageUp: -ROWS_A_PAGE,
      End: Infinity,
      Home: -Infinity,
    };
    const step = steps[event.key];
    if (step !== undefined)
      this.#moveTo(Math.max(0, Math.min(this.#index + step, items.length - 1)));
    else if ((event.key === "Enter" || event.key === " ") && item !== undefined) open(item);
    else return;
    event.preventDefault();
  };

  /** The virtualizer's own jump to a distant row overshoots, and leaves the list blank. */
  #moveTo(index: number): void {
    this.#activate(index);
    const list = this.querySelector(".list");
    if (!list || this.#reveal()) return;
    const share = index / Math.max(this.rows.items.length - 1, 1);
    list.scrollTop = share * (list.scrollHeight - list.clientHeight);
    requestAnimationFrame(() => requestAnimationFrame(() => this.#reveal()));
  }

  /** False if the active row is not drawn. */
  #reveal(): boolean {
    const row = this.querySelector(`#row-${this.#index}`);
    row?.scrollIntoView({ block: "nearest" });
    return row !== null;
  }
}

define("annals-list", List);

/** A new `question` starts again from the top. */
export const list = <Item>(question: unknown, rows: Rows<Item>) =>
  keyed(question, html`<annals-list .rows=${rows}></annals-list>`);

export const pagedList = <Listing extends Page<unknown>>(
  pages: Pages<Listing>,
  rows: Omit<Rows<Listing["items"][number]>, "items">,
) =>
  list(pages.answered, {
    ...rows,
    items: pages.value?.items ?? [],
    hasMore: pages.value?.cursor !== undefined,
    reach: pages.reach,
  });
