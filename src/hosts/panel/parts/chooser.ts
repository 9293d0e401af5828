import { html, nothing } from "lit";
import type { ScopeKeys } from "../../../index.ts";
import { identityOf } from "../state/changes.ts";
import { Query } from "../state/query.ts";
import { DEFAULT_SCOPE, holdsScope } from "../state/scopes.ts";
import { define, valueOf, View } from "./view.ts";

const SCOPES_AT_A_TIME = 200;
const MORE = "more";

const nameOf = (keys: ScopeKeys): string =>
  Object.entries(keys)
    .map(([name, value]) => (name === "user" ? value : `${name}: ${value}`))
    .join(", ");

/** Offers the store's scopes, when the host named none. Fires `choose`, and `erased` if the chosen one is. */
class Chooser extends View {
  #limit = SCOPES_AT_A_TIME;
  #unsubscribe: (() => void) | undefined;
  readonly #scopes: Query<{ items: ScopeKeys[]; cursor?: string }> = new Query(
    this,
    () => this.#list(),
    { follows: "memories" },
  );

  async #list() {
    const { engine, keys } = this.session;
    const page = await engine.scopes({ limit: this.#limit });
    const isOffered = [DEFAULT_SCOPE, ...page.items].map(identityOf).includes(identityOf(keys));
    // A scope's keys are erased with it, and may be somebody's name.
    if (!isOffered && !(await holdsScope(engine, keys)))
      this.dispatchEvent(new Event("erased", { bubbles: true }));
    return page;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#unsubscribe = this.session.engine.subscribe(({ type }) => {
      if (type === "scope.named" || type === "subjects.forgotten") this.#scopes.refresh();
    });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#unsubscribe?.();
  }

  protected override render() {
    const { items = [], cursor } = this.#scopes.value ?? {};
    const current = identityOf(this.session.keys);
    const scopes = new Map(
      [DEFAULT_SCOPE, this.session.keys, ...items]
        .toSorted((a, b) => nameOf(a).localeCompare(nameOf(b)))
        .map((keys) => [identityOf(keys), keys]),
    );
    const choose = (event: Event) => {
      const detail = scopes.get(valueOf(event));
      (event.target as HTMLSelectElement).value = current;
      if (this.session.importing.isRunning)
        this.ask("announce", "Finish or cancel the import first");
      else if (detail) this.dispatchEvent(new CustomEvent("choose", { detail, bubbles: true }));
      else {
        this.#limit += SCOPES_AT_A_TIME;
        this.#scopes.refresh();
      }
    };
    return html`<label class="chooser">
      <span>Memory of</span>
      <select @change=${choose}>
        ${[...scopes].map(
          ([id, keys]) =>
            html`<option value=${id} .selected=${id === current}>${nameOf(keys)}</option>`,
        )}
        ${cursor || this.#scopes.failure ? html`<option value=${MORE}>Look for more…</option>` : nothing}
      </select>
    </label>`;
  }
}

define("annals-chooser", Chooser);
