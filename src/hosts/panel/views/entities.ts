import { html, type PropertyDeclarations } from "lit";
import type { Entity, Memory, Page, Paging } from "../../../index.ts";
import { icon } from "../parts/icons.ts";
import { list, pagedList } from "../parts/list.ts";
import { memoryRow } from "../parts/rows.ts";
import { answer, empty, heading } from "../parts/states.ts";
import { define, valueOf, View } from "../parts/view.ts";
import { Pages } from "../state/pages.ts";
import { Query } from "../state/query.ts";
import { memoryCount } from "../words/format.ts";

const folded = (text: string): string => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

const entityRow = ({ name, memories }: Entity) =>
  html`<div class="row beside">
    <span class="avatar" aria-hidden="true">${/[\p{L}\p{N}]/u.exec(name)?.[0].toUpperCase()}</span>
    <bdi class="text">${name}</bdi>
    <span class="hint">${memoryCount(memories)}</span>${icon("next")}
  </div>`;

/** The people and things that memories mention, most mentioned first. */
class Entities extends View {
  static override properties: PropertyDeclarations = { filter: { state: true } };

  declare private filter: string | undefined;
  readonly #entities = new Query(this, () => this.session.scope.entities(), {
    follows: "memories",
  });

  protected override render() {
    return html`${heading("People and things", "Who and what your memories are about.")}
      <div class="toolbar">
        <label class="search">
          ${icon("search")}
          <input
            type="search"
            dir="auto"
            aria-label="Find a name"
            placeholder="Find a name"
            @input=${(event: Event) => (this.filter = folded(valueOf(event).trim()))}
          />
        </label>
      </div>
      ${answer(this.#entities, (entities) => this.#list(entities))}`;
  }

  #list(entities: Entity[]) {
    const { filter } = this;
    const items = filter ? entities.filter(({ name }) => folded(name).includes(filter)) : entities;
    if (entities.length === 0)
      return empty(
        "entities",
        "No names yet",
        "People, places and things appear here when a memory mentions them.",
      );
    if (items.length === 0) return empty("search", "No such name", "Try fewer letters.");
    return list(filter, {
      label: "People and things",
      items,
      identify: ({ name }) => name,
      show: entityRow,
      open: ({ name }) => this.ask("visit", { section: "entities", entity: name }),
    });
  }
}

interface Mentions extends Page<Memory> {
  /** Whether any memory still holds the name, a past one included. */
  isKnown: boolean;
}

/** The memories that mention one of them. */
class EntityMemories extends View {
  static override properties: PropertyDeclarations = { name: { attribute: false } };

  declare name: string;
  readonly #pages: Pages<Mentions> = new Pages(this, (paging) => this.#mentions(paging), {
    key: () => this.name,
    follows: "memories",
    lingers: false,
  });

  async #mentions(paging: Paging): Promise<Mentions> {
    const { scope } = this.session;
    const filter = { entity: this.name };
    const page = await scope.list({ filter, ...paging });
    const ever =
      page.items.length > 0 ? page : await scope.list({ filter, status: "all", limit: 1 });
    return { ...page, isKnown: ever.items.length > 0 };
  }

  protected override render() {
    // The name is stored text too, so once the engine has answered, it shows only if vouched for.
    const isNamed = this.#pages.isLingering || this.#pages.value?.isKnown;
    return html`<header class="heading">
        <div>
          <button class="link" @click=${() => this.ask("visit", { section: "entities" })}>
            ${icon("back")} All people and things
          </button>
          <h2 tabindex="-1"><bdi>${isNamed ? this.name : "People and things"}</bdi></h2>
        </div>
      </header>
      ${answer(this.#pages, ({ items, isKnown }) =>
        !isKnown
          ? empty("trash", "This name has been deleted", "No memory mentions it any more.")
          : items.length === 0
            ? empty("entities", "Nothing now", "No current memory mentions this name.")
            : pagedList(this.#pages, {
                label: "Memories",
                identify: ({ id }) => id,
                show: (memory) => memoryRow(memory),
                open: ({ id }) => this.ask("inspect", { memory: id }),
              }),
      )}`;
  }
}

define("annals-entities", Entities);
define("annals-entity", EntityMemories);
