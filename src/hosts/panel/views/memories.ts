import { html, nothing, type PropertyDeclarations } from "lit";
import type { Hit, ListOptions, Memory, Page, Paging, RecallOptions } from "../../../index.ts";
import "../dialogs/editor.ts";
import { icon } from "../parts/icons.ts";
import { pagedList } from "../parts/list.ts";
import { memoryRow, passageRow } from "../parts/rows.ts";
import { answer, empty, heading } from "../parts/states.ts";
import { define, valueOf, View } from "../parts/view.ts";
import { Pages } from "../state/pages.ts";
import { count } from "../words/format.ts";
import { type Gap, gapOf, GAPS } from "../words/search.ts";

type Item = Hit | { type: "memory"; memory: Memory };

interface Found extends Page<Item> {
  query: string;
  gap?: Gap | undefined;
}

const TYPING_PAUSE_MS = 160;
const SEARCH_AGAIN_MS = 700;
const MOST_HITS = 50;
const STATUSES = { current: "Current", ended: "Ended", retired: "Replaced", all: "All" };
const TARGETS = { "": "Everything", memories: "Memories", passages: "Messages" };

const choices = (label: string, options: object, chosen: string, choose: (value: string) => void) =>
  html`<select aria-label=${label} @change=${(event: Event) => choose(valueOf(event))}>
    ${Object.entries(options).map(
      ([value, name]) =>
        html`<option value=${value} .selected=${value === chosen}>${name}</option>`,
    )}
  </select>`;

/** Everything remembered, newest first, or what matches a search. */
class Memories extends View {
  static override properties: PropertyDeclarations = {
    query: { state: true },
    status: { state: true },
    only: { state: true },
    isAdding: { state: true },
  };

  declare private query: string | undefined;
  declare private status: ListOptions["status"];
  declare private only: RecallOptions["only"];
  declare private isAdding: boolean;
  #typing: ReturnType<typeof setTimeout> | undefined;
  #searchingAgain: ReturnType<typeof setTimeout> | undefined;

  readonly #found: Pages<Found> = new Pages(this, (paging) => this.#find(paging), {
    key: () => (this.query ? [this.query, this.only] : this.status),
    follows: "index",
  });

  async #find(paging: Paging): Promise<Found> {
    const { query, status, only, session } = this;
    if (!query) {
      const page = await session.scope.list({ status, ...paging });
      return {
        ...page,
        query: "",
        items: page.items.map((memory) => ({ type: "memory", memory })),
      };
    }
    const { hits, coverage } = await session.scope.recall(query, { only, limit: MOST_HITS });
    return { query, items: hits, gap: gapOf(coverage) };
  }

  /** Nothing tells when the model has loaded, so a search that did without it is repeated. */
  protected override updated(): void {
    if (this.#searchingAgain || this.#found.value?.gap !== "loading") return;
    this.#searchingAgain = setTimeout(() => {
      this.#searchingAgain = undefined;
      if (this.isConnected) this.#found.refresh();
    }, SEARCH_AGAIN_MS);
  }

  protected override render() {
    return html`${heading(
        "Memories",
        "What your assistant remembers.",
        html`<button class="button primary" @click=${this.#add}>${icon("add")} Add memory</button>`,
      )}
      <div class="toolbar">
        <label class="search">
          ${icon("search")}
          <input
            type="search"
            dir="auto"
            aria-label="Search"
            placeholder="Search"
            @input=${this.#onInput}
            @keydown=${this.#onKey}
          />
        </label>
        ${
          this.query
            ? html`${choices("Search in", TARGETS, this.only ?? "", (only) => (this.only = (only || undefined) as RecallOptions["only"]))}`
            : choices(
                "Show",
                STATUSES,
                this.status ?? "current",
                (status) => (this.status = status as ListOptions["status"]),
              )
        }
      </div>
      <div role="status">${this.#summary()}</div>
      ${answer(this.#found, (found) => (found.items.length > 0 ? this.#list(found) : this.#nothing(found)))}
      ${this.isAdding ? html`<annals-editor .session=${this.session} @dismiss=${() => (this.isAdding = false)}></annals-editor>` : nothing}`;
  }

  #summary() {
    const { query, items = [], gap } = this.#found.value ?? {};
    if (!query) return nothing;
    const found =
      items.length === MOST_HITS
        ? `The best ${MOST_HITS} matches`
        : count(items.length, "match", "matches");
    return html`<p class="summary">${found}${gap ? GAPS[gap].afterCount : ""}</p>`;
  }

  #list({ query }: Found) {
    return pagedList(this.#found, {
      label: query ? "Search results" : "Memories",
      identify: (item) =>
        item.type === "memory" ? item.memory.id : `${item.conversation}/${item.messageId}`,
      show: (item) =>
        item.type === "memory" ? memoryRow(item.memory, query) : passageRow(item, query),
      open: (item) =>
        this.ask(
          "inspect",
          item.type === "memory"
            ? { memory: item.memory.id }
            : { conversation: item.conversation, messageId: item.messageId },
        ),
    });
  }

  #nothing({ query, gap }: Found) {
    if (gap) return empty("search", GAPS[gap].title, GAPS[gap].advice);
    if (query) return empty("search", "Nothing found", "Try other words, or fewer of them.");
    if (this.status === "ended" || this.status === "retired")
      return empty(
        "memories",
        "Nothing here",
        "Memories that have ended or been replaced are kept here.",
      );
    return empty(
      "memories",
      "No memories yet",
      "They appear as you chat. You can also add one yourself, or bring in your history.",
      html`<button class="button" @click=${() => this.ask("visit", { section: "data" })}>
        ${icon("upload")} Import history
      </button>`,
    );
  }

  readonly #add = (): void => {
    this.isAdding = true;
  };

  readonly #onInput = (event: Event): void => {
    const query = valueOf(event).trim();
    clearTimeout(this.#typing);
    this.#typing = setTimeout(() => (this.query = query), query ? TYPING_PAUSE_MS : 0);
  };

  readonly #onKey = (event: KeyboardEvent): void => {
    if (event.key !== "ArrowDown" || event.isComposing) return;
    event.preventDefault();
    this.querySelector<HTMLElement>(".list")?.focus();
  };
}

define("annals-memories", Memories);
