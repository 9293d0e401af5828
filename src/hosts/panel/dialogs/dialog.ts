import { html, nothing } from "lit";
import { ref } from "lit/directives/ref.js";
import { failureOf } from "../parts/states.ts";
import { View } from "../parts/view.ts";
import { Action } from "../state/action.ts";

interface Modal {
  readonly title: string;
  readonly body: unknown;
  /** The name of the button that closes it. */
  readonly dismissal?: string;
  readonly onClose: () => void;
  readonly submit?: {
    readonly label: string;
    readonly isDangerous?: boolean;
    readonly action: Action;
    readonly run: (form: FormData) => Promise<void>;
  };
}

function showOnceAttached(dialog: Element | undefined): void {
  queueMicrotask(() => {
    if (dialog instanceof HTMLDialogElement && dialog.isConnected && !dialog.open)
      dialog.showModal();
  });
}

/** The browser's own dialog, which traps the focus, closes on Escape and gives the focus back. */
export function modal({ title, body, dismissal = "Cancel", onClose, submit }: Modal) {
  const onSubmit = (event: SubmitEvent) => {
    event.preventDefault();
    void submit?.run(new FormData(event.target as HTMLFormElement));
  };
  const dismiss = (event: Event) => (event.target as Element).closest("dialog")?.close();
  const keepKeys = (event: Event) => event.stopPropagation();
  return html`<dialog
    aria-label=${title}
    ${ref(showOnceAttached)}
    @close=${onClose}
    @keydown=${keepKeys}
  >
    <form @submit=${onSubmit}>
      <h2>${title}</h2>
      ${body} ${submit ? failureOf(submit.action) : nothing}
      <div class="buttons">
        <button type="button" class="button" @click=${dismiss}>${dismissal}</button>
        ${
          submit
            ? html`<button
                class="button ${submit.isDangerous ? "destructive" : "primary"}"
                aria-disabled=${submit.action.isRunning}
              >
                ${submit.label}
              </button>`
            : nothing
        }
      </div>
    </form>
  </dialog>`;
}

/** A dialog that does one thing. Its owner removes it on `dismiss`. */
export class Dialog extends View {
  protected readonly action = new Action(this);
  protected readonly closing = new AbortController();

  protected readonly onClose = (): void => {
    this.closing.abort();
    this.dispatchEvent(new Event("dismiss"));
  };

  protected close(): void {
    this.querySelector("dialog")?.close();
  }
}

export function textOf(form: FormData, name: string): string {
  const value = form.get(name);
  return typeof value === "string" ? value : "";
}
