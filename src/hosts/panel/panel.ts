import { html, LitElement, type PropertyDeclarations, type PropertyValues } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { ScopeKeys } from "../../index.ts";
import type { PanelEngine } from "./engine.ts";
import { define } from "./parts/view.ts";
import { loading } from "./parts/states.ts";
import "./shell.ts";
import { identityOf } from "./state/changes.ts";
import { DEFAULT_SCOPE, Session } from "./state/session.ts";
import { styles } from "./styles/index.ts";

/**
 * @example
 * const panel = document.querySelector("annals-panel");
 * panel.scope = { user: "ana" };
 * panel.annals = await openAnnals();
 */
export class AnnalsPanel extends LitElement {
  static override styles = styles;
  static override properties: PropertyDeclarations = {
    annals: { attribute: false },
    scope: { attribute: false },
    theme: { reflect: true },
    chosen: { state: true },
  };

  declare annals: PanelEngine | undefined;
  /** Without it, the person chooses among all of the store's scopes. */
  declare scope: ScopeKeys | undefined;
  /** Without it, the panel follows the system. */
  declare theme: "light" | "dark" | undefined;
  declare private chosen: ScopeKeys | undefined;

  #session: Session | undefined;

  protected override willUpdate(): void {
    const keys = this.scope ?? this.chosen ?? DEFAULT_SCOPE;
    const isConfined = Boolean(this.scope);
    const last = this.#session;
    // Frameworks pass a new, equal object at each render, which must not reset the views.
    const isSame =
      last &&
      last.engine === this.annals &&
      last.isConfined === isConfined &&
      identityOf(last.keys) === identityOf(keys);
    if (!isSame) this.#session = this.annals && new Session(this.annals, keys, isConfined);
  }

  protected override render() {
    if (!this.#session) return html`<div class="frame">${loading()}</div>`;
    const choose = (event: CustomEvent<ScopeKeys>) => (this.chosen = event.detail);
    return keyed(
      this.#session,
      html`<annals-shell class="frame" .session=${this.#session} @choose=${choose}></annals-shell>`,
    );
  }

  protected override updated(changed: PropertyValues): void {
    // The chooser that had the focus went with the last scope's views.
    if (!changed.has("chosen")) return;
    requestAnimationFrame(() =>
      this.renderRoot.querySelector<HTMLElement>(".chooser select")?.focus(),
    );
  }
}

define("annals-panel", AnnalsPanel);

declare global {
  interface HTMLElementTagNameMap {
    "annals-panel": AnnalsPanel;
  }
}
