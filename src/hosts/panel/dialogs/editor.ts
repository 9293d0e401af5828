import { html, nothing, type PropertyDeclarations } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Memory } from "../../../index.ts";
import { note } from "../parts/states.ts";
import { define } from "../parts/view.ts";
import { Dialog, modal, textOf } from "./dialog.ts";

const KINDS = "fact identity preference relationship project event constraint instruction".split(
  " ",
);
const DATES = [
  ["occurredAt", "Happened"],
  ["validFrom", "True from"],
  ["validTo", "True until"],
] as const;
const REASONS = [
  ["correction", "It was wrong", "The old version is never used again."],
  ["update", "It has changed", "The old version stays true of the past."],
] as const;

/** Adds a memory, or with `memory`, replaces one. */
class Editor extends Dialog {
  static override properties: PropertyDeclarations = {
    memory: { attribute: false },
    reason: { state: true },
  };

  declare memory: Memory | undefined;
  declare private reason: "correction" | "update" | undefined;
  #openedOn: string | undefined;

  protected override render() {
    const { memory } = this;
    this.#openedOn ??= memory?.id;
    const wasChanged = memory && memory.id !== this.#openedOn && !this.action.isRunning;
    return modal({
      title: memory ? "Edit memory" : "Add a memory",
      body: html`${wasChanged ? note("warning", html`This was just changed somewhere else, to: <bdi>${memory.text}</bdi>`) : nothing}
        <label class="field">
          <span>What should be remembered?</span>
          <textarea
            name="text"
            rows="3"
            dir="auto"
            required
            autofocus
            placeholder="I am allergic to peanuts"
            .defaultValue=${memory?.text ?? ""}
            @keydown=${this.#submitOnShortcut}
          ></textarea>
        </label>
        ${memory ? this.#reasons() : nothing} ${this.#details()}`,
      onClose: this.onClose,
      submit: {
        label: "Save",
        action: this.action,
        run: (form) => this.action.write(() => this.#save(form)),
      },
    });
  }

  #reasons() {
    return html`<fieldset class="choices">
      <legend>Why is it changing?</legend>
      ${REASONS.map(
        ([reason, title, effect]) =>
          html`<label class="choice">
            <input
              type="radio"
              name="reason"
              ?checked=${reason === "correction"}
              @change=${() => (this.reason = reason)}
            />
            <span><strong>${title}</strong><span class="hint">${effect}</span></span>
          </label>`,
      )}
    </fieldset>`;
  }

  #details() {
    const { memory } = this;
    // What has changed has dates of its own.
    const dated = this.reason === "update" ? undefined : memory;
    const reveal = (event: Event) => ((event.currentTarget as HTMLDetailsElement).open = true);
    return html`<details @invalid=${{ handleEvent: reveal, capture: true }}>
      <summary>Dates and labels</summary>
      <div class="fields">
        ${keyed(
          this.reason,
          DATES.map(
            ([name, label]) =>
              html`<label class="field">
                <span>${label}</span>
                <input
                  name=${name}
                  value=${dated?.[name] ?? ""}
                  pattern="\\d{4}(-\\d\\d(-\\d\\d(T.+)?)?)?"
                  title="A year, month or day, such as 2024, 2024-05 or 2024-05-17"
                  aria-describedby="date-hint"
                  autocomplete="off"
                />
              </label>`,
          ),
        )}
      </div>
      <p id="date-hint" class="hint">A year, month or day: 2024, 2024-05 or 2024-05-17.</p>
      <div class="fields">
        <label class="field"
          ><span>Kind</span
          ><input name="kind" list="kinds" value=${memory?.kind ?? ""} autocomplete="off"
        /></label>
        <label class="field"
          ><span>People and things</span>
          <input
            name="entities"
            dir="auto"
            placeholder="Names, with commas"
            value=${memory?.entities.join(", ") ?? ""}
            autocomplete="off"
          />
        </label>
      </div>
      <datalist id="kinds">${KINDS.map((kind) => html`<option value=${kind}></option>`)}</datalist>
    </details>`;
  }

  readonly #submitOnShortcut = (event: KeyboardEvent): void => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey))
      this.querySelector("form")?.requestSubmit();
  };

  async #save(form: FormData): Promise<void> {
    const { memory, reason = "correction", session } = this;
    const given = (name: string) => textOf(form, name).trim() || undefined;
    const text = textOf(form, "text").trim();
    if (!text) throw new Error("Write what should be remembered.");
    const names = textOf(form, "entities");
    // Names left as they were are left to the engine, which drops those that the new text lacks.
    const isRelabelled = names !== (memory?.entities.join(", ") ?? "");
    const entities = isRelabelled
      ? names
          .split(",")
          .map((name) => name.trim())
          .filter(Boolean)
      : undefined;
    const labels = { kind: given("kind"), entities };
    const dates = <Blank>(blank: Blank) => ({
      occurredAt: given("occurredAt") ?? blank,
      validFrom: given("validFrom") ?? blank,
      validTo: given("validTo") ?? blank,
    });
    const saved = memory
      ? await session.scope.correct(memory.id, text, {
          as: reason,
          ...labels,
          ...dates(reason === "correction" ? null : undefined),
        })
      : await session.scope.remember(text, { ...labels, ...dates(undefined) });
    this.close();
    this.ask("announce", "Memory saved");
    if (memory) this.ask("inspect", { memory: saved.id });
  }
}

define("annals-editor", Editor);
