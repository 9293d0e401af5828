import { html, nothing, type PropertyDeclarations } from "lit";
import type { Memory } from "../../../index.ts";
import "../dialogs/deletion.ts";
import "../dialogs/editor.ts";
import { memoryErasure } from "../dialogs/erasures.ts";
import { icon } from "../parts/icons.ts";
import { quotation } from "../parts/message.ts";
import { pane } from "../parts/pane.ts";
import { badge } from "../parts/rows.ts";
import { answer, empty, failureOf, note } from "../parts/states.ts";
import { define, View } from "../parts/view.ts";
import { Action } from "../state/action.ts";
import { type Dossier, dossierOf } from "../state/dossier.ts";
import { Query } from "../state/query.ts";
import { capitalised, count, date, moment, number, shortened } from "../words/format.ts";

const SOURCES_AT_A_TIME = 10;

/** One memory: what it says, where it came from, and its versions. */
class MemoryDetails extends View {
  static override properties: PropertyDeclarations = {
    memoryId: { attribute: false },
    dialog: { state: true },
  };

  declare memoryId: string;
  declare private dialog: "edit" | "delete" | undefined;
  #mostSources = SOURCES_AT_A_TIME;
  /** The version that the editor was filled from. */
  #edited: string | undefined;
  readonly #reinstating = new Action(this);

  readonly #dossier: Query<Dossier | null> = new Query(this, () => {
    // One that is replaced while it is open gives way to its successor. An old version, opened as such, stays.
    const { id = this.memoryId, status = "retired" } = this.#dossier.value?.memory ?? {};
    return dossierOf(this.session.scope, id, status !== "retired", this.#mostSources);
  });

  protected override render() {
    const show = (dossier: Dossier | null) =>
      dossier
        ? this.#details(dossier)
        : empty("trash", "This memory has been deleted", "Nothing of it is kept.");
    return html`${pane("Memory", () => this.ask("inspect", undefined), answer(this.#dossier, show))}
    ${this.#dialog()}`;
  }

  #dialog() {
    const { memory, versions = [] } = this.#dossier.value ?? {};
    const dismiss = () => (this.dialog = undefined);
    // A draft holds the words of the version that it began from, so it goes when that is erased.
    const isDraftErased =
      memory?.id !== this.#edited && !versions.some(({ id }) => id === this.#edited);
    if (!this.dialog || (this.dialog === "edit" && isDraftErased)) return nothing;
    return this.dialog === "edit"
      ? html`<annals-editor
          .session=${this.session}
          .memory=${memory}
          @dismiss=${dismiss}
        ></annals-editor>`
      : html`<annals-deletion
          .session=${this.session}
          .erasure=${memory && memoryErasure(memory)}
          @dismiss=${dismiss}
        ></annals-deletion>`;
  }

  #details(dossier: Dossier) {
    const { memory, versions } = dossier;
    const resolve = () => this.ask("visit", { section: "conflicts" });
    return html`<div class="facts">${badge(memory)}<bdi>${capitalised(memory.kind)}</bdi></div>
      <bdi class="text statement">${memory.text}</bdi>
      <div class="buttons">
        ${
          memory.status === "retired"
            ? html`<button
                class="button"
                aria-disabled=${this.#reinstating.isRunning}
                @click=${() => this.#reinstate(memory)}
              >
                ${icon("undo")} Bring back
              </button>`
            : html`<button class="button" @click=${() => this.#edit(memory)}>
                ${icon("edit")} Edit
              </button>`
        }
        <button class="button risky" @click=${() => (this.dialog = "delete")}>
          ${icon("trash")} Delete
        </button>
      </div>
      ${failureOf(this.#reinstating)}
      ${
        memory.contradicts.length > 0
          ? note(
              "warning",
              html`Another memory says otherwise.
                <button class="link" @click=${resolve}>Compare them</button>`,
            )
          : nothing
      }
      ${this.#facts(memory)} ${this.#sources(dossier)}
      ${versions.length > 1 ? this.#versions(memory, versions) : nothing}`;
  }

  #facts({ occurredAt, validFrom, validTo, saidAt, recordedAt, author, entities }: Memory) {
    const visit = (entity: string) => () => this.ask("visit", { section: "entities", entity });
    const names = entities.map(
      (name) => html`<button class="tag" @click=${visit(name)}><bdi>${name}</bdi></button>`,
    );
    const facts = [
      ["Happened", occurredAt && date(occurredAt)],
      ["True from", validFrom && date(validFrom)],
      ["True until", validTo && date(validTo)],
      ["Said", saidAt && moment(saidAt)],
      ["Said by", author && html`<bdi>${author}</bdi>`],
      ["Saved", moment(recordedAt)],
      ["Mentions", names.length > 0 && names],
    ] as const;
    return html`<dl>
      ${facts.map(([name, value]) =>
        value
          ? html`<dt>${name}</dt>
              <dd>${value}</dd>`
          : nothing,
      )}
    </dl>`;
  }

  #sources({ memory, sources, unread }: Dossier) {
    const others = memory.sources.length - sources.length - unread;
    const readMore = () => {
      this.#mostSources += SOURCES_AT_A_TIME;
      this.#dossier.refresh();
    };
    return html`<section aria-labelledby="sources">
      <h3 id="sources">Where it came from</h3>
      ${sources.map(({ conversation, title, message }) => {
        const open = () => this.ask("inspect", { conversation, messageId: message.id });
        return html`<div class="source">
          ${quotation(message)}
          <button class="link" @click=${open}>
            ${icon("message")}<bdi>${title || "Open the conversation"}</bdi>
          </button>
        </div>`;
      })}
      ${unread > 0 ? html`<button class="link" @click=${readMore}>Show more messages (${number(unread)} left)</button>` : nothing}
      ${others > 0 ? html`<p class="hint">${count(others, "message")} not shown.</p>` : nothing}
      ${memory.sources.length === 0 ? html`<p class="hint">It was saved directly, not learned from a message.</p>` : nothing}
    </section>`;
  }

  #versions(shown: Memory, versions: Memory[]) {
    return html`<section aria-labelledby="versions">
      <h3 id="versions">Versions</h3>
      <ol class="versions">
        ${versions.toReversed().map(
          (version) =>
            html`<li>
              <button
                aria-current=${version.id === shown.id}
                @click=${() => this.ask("inspect", { memory: version.id })}
              >
                <bdi class="text">${shortened(version.text, 240)}</bdi>
                <span class="facts"
                  >${badge(version)}<span>${date(version.saidAt ?? version.recordedAt)}</span></span
                >
              </button>
            </li>`,
        )}
      </ol>
    </section>`;
  }

  #edit({ id }: Memory): void {
    this.#edited = id;
    this.dialog = "edit";
    this.requestUpdate();
  }

  #reinstate({ id }: Memory): Promise<void> {
    return this.#reinstating.write(async () => {
      const memory = await this.session.scope.reinstate(id);
      this.ask("announce", "Memory brought back");
      this.ask("inspect", { memory: memory.id });
    });
  }
}

define("annals-memory", MemoryDetails);
