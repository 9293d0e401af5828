import { html, nothing, type PropertyDeclarations } from "lit";
import { define } from "../parts/view.ts";
import { shortened } from "../words/format.ts";
import { Dialog, modal } from "./dialog.ts";
import type { Erasure } from "./erasures.ts";

/** Asks before something is erased. */
class Deletion extends Dialog {
  static override properties: PropertyDeclarations = { erasure: { attribute: false } };

  /** Undefined once its subject has left the views. */
  declare erasure: Erasure | undefined;
  /** The subject goes before the last of its text is scrubbed, which may fail and be tried again. */
  #asked: Erasure | undefined;

  protected override render() {
    if (this.erasure) this.#asked = { ...this.erasure, quote: undefined };
    const erasure = this.erasure ?? this.#asked;
    if (!erasure) return nothing;
    const { title, quote, warning, choice, label = "Delete" } = erasure;
    return modal({
      title,
      body: html`${quote ? html`<bdi class="text quoted">${shortened(quote, 300)}</bdi>` : nothing}
        <p>${warning} This cannot be undone.</p>
        ${choice ?? nothing}`,
      onClose: this.onClose,
      submit: {
        label,
        isDangerous: true,
        action: this.action,
        run: (form) => this.action.write(() => this.#erase(erasure, form)),
      },
    });
  }

  /** What was erased somewhere else leaves nothing to ask about. */
  protected override updated(): void {
    if (!this.erasure && !this.action.isRunning && !this.action.failure) this.close();
  }

  async #erase({ run, keepsDetails }: Erasure, form: FormData): Promise<void> {
    const notice = await run(this.session.scope, form);
    this.close();
    this.ask("announce", notice);
    if (!keepsDetails) this.ask("inspect", undefined);
  }
}

define("annals-deletion", Deletion);
