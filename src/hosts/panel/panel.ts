import { html, LitElement, type PropertyDeclarations } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { ScopeKeys } from "../../index.ts";
import type { PanelEngine } from "./engine.ts";
import { define } from "./parts/view.ts";
import { loading } from "./parts/states.ts";
import "./shell.ts";
import { identityOf } from "./state/changes.ts";
import { DEFAULT_SCOPE, startingScope } from "./state/scopes.ts";
import { Session } from "./state/session.ts";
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
  /** The engine that `chosen` is, or is about to be, a scope of. */
  #chosenIn: PanelEngine | undefined;
  #greeting: string | undefined;

  protected override willUpdate(): void {
    if (this.annals && !this.scope && this.#chosenIn !== this.annals) void this.#start(this.annals);
    const keys = this.scope ?? this.chosen;
    if (!keys) {
      this.#session = undefined;
      return;
    }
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

  protected override render(): unknown {
    if (!this.#session) return html`<div class="frame">${loading()}</div>`;
    return keyed(
      this.#session,
      html`<annals-shell
        class="frame"
        .session=${this.#session}
        .greeting=${this.#greeting}
        @choose=${(event: CustomEvent<ScopeKeys>) => this.#choose(event.detail)}
        @erased=${() => this.#choose(DEFAULT_SCOPE, "Everything in that memory was deleted")}
      ></annals-shell>`,
    );
  }

  protected override updated(): void {
    this.#greeting = undefined;
  }

  async #start(engine: PanelEngine): Promise<void> {
    this.#chosenIn = engine;
    this.chosen = undefined;
    const keys = await startingScope(engine);
    if (this.#chosenIn === engine) this.chosen = keys;
  }

  #choose(keys: ScopeKeys, greeting?: string): void {
    const hadFocus = !greeting || this.matches(":focus-within");
    this.#greeting = greeting;
    this.chosen = keys;
    // Whatever had the focus goes with the last scope's views.
    if (!hadFocus) return;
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
