import { html, nothing, type PropertyDeclarations } from "lit";
import type { Memory } from "../../../index.ts";
import { define } from "../parts/view.ts";
import { count, shortened } from "../words/format.ts";
import { Dialog, modal } from "./dialog.ts";

class Deletion extends Dialog {
  static override properties: PropertyDeclarations = { memory: { attribute: false } };

  /** It leaves the views before the last of its text is scrubbed, which may yet fail. */
  declare memory: Memory | undefined;
  #id = "";

  protected override render() {
    const { id = this.#id, text = "", sources = [] } = this.memory ?? {};
    this.#id = id;
    const withSources = html`<label class="choice">
      <input type="checkbox" name="sources" />
      <span>
        <strong>Also delete the ${sources.length > 1 ? "messages" : "message"} it came from</strong>
        <span class="hint"
          >Otherwise the words stay in their conversation, and are no longer searched.</span
        >
      </span>
    </label>`;
    return modal({
      title: "Delete this memory?",
      body: html`<bdi class="text quoted">${shortened(text, 300)}</bdi>
        <p>It is erased for good, along with its earlier versions. This cannot be undone.</p>
        ${sources.length > 0 ? withSources : nothing}`,
      onClose: this.onClose,
      submit: {
        label: "Delete",
        isDangerous: true,
        action: this.action,
        run: (form) => this.action.write(() => this.#erase(form.has("sources"))),
      },
    });
  }

  async #erase(sources: boolean): Promise<void> {
    const { messages } = await this.session.scope.forget(this.#id, { sources });
    this.close();
    const detail =
      messages > 0 ? `Memory and ${count(messages, "message")} deleted` : "Memory deleted";
    this.ask("announce", detail);
    this.ask("inspect", undefined);
  }
}

define("annals-deletion", Deletion);
