import { html, nothing, type PropertyDeclarations } from "lit";
import type { Memory } from "../../../index.ts";
import type { PanelScope } from "../engine.ts";
import { histogram } from "../parts/histogram.ts";
import { pagedList } from "../parts/list.ts";
import { memoryRow } from "../parts/rows.ts";
import { answer, empty, heading } from "../parts/states.ts";
import { define, valueOf, View } from "../parts/view.ts";
import { Pages } from "../state/pages.ts";
import { date, number } from "../words/format.ts";
import { timeOf } from "../words/memory.ts";
import { monthCounted } from "../words/months.ts";

type Listing = Awaited<ReturnType<PanelScope["timeline"]>>;

/** A memory that gives only its year is headed by that. */
const monthOf = (memory: Memory): string => timeOf(memory).slice(0, 7);

const entry = (memory: Memory, previous: Memory | undefined) =>
  html`${previous && monthOf(previous) === monthOf(memory) ? nothing : html`<div class="month">${date(monthOf(memory))}</div>`}
    <div class="moment">${memoryRow(memory)}</div>`;

/** Memories by when they happened or began, and what was true on a chosen day. */
class Timeline extends View {
  static override properties: PropertyDeclarations = {
    asOf: { state: true },
    until: { state: true },
  };

  declare private asOf: string | undefined;
  declare private until: string | undefined;

  readonly #pages: Pages<Listing> = new Pages(
    this,
    (paging) => this.session.scope.timeline({ asOf: this.asOf, until: this.until, ...paging }),
    { key: () => [this.asOf, this.until], follows: "memories" },
  );

  protected override render() {
    const months = (this.#pages.value?.months ?? []).toSorted((a, b) =>
      b.month.localeCompare(a.month),
    );
    const jump = (month: string) => (this.until = month || undefined);
    return html`${heading("Timeline", this.asOf ? `What was true on ${date(this.asOf)}.` : "Memories by when they happened or began.")}
      <div class="toolbar wraps">
        <label class="inline"
          ><span>As of</span>
          <input
            type="date"
            max="9999-12-31"
            @change=${(event: Event) => this.#lookAt(valueOf(event))}
        /></label>
        ${this.asOf ? html`<button class="link" @click=${this.#showAll}>Show all time</button>` : nothing}
        ${
          months.length > 1
            ? html`<select
                class="last"
                aria-label="Jump to"
                @change=${(event: Event) => jump(valueOf(event))}
              >
                <option value="" .selected=${!this.until}>Latest</option>
                ${months.map(({ month, memories }) => html`<option value=${month} .selected=${month === this.until}>${monthCounted(month)} (${number(memories)})</option>`)}
              </select>`
            : nothing
        }
      </div>
      ${months.length > 1 ? histogram(months, this.until, jump) : nothing}
      ${answer(this.#pages, ({ items }) => (items.length > 0 ? this.#list() : this.#nothing()))}`;
  }

  #list() {
    return pagedList(this.#pages, {
      label: "Timeline",
      identify: ({ id }) => id,
      show: entry,
      open: ({ id }) => this.ask("inspect", { memory: id }),
    });
  }

  #nothing() {
    return this.asOf || this.until
      ? empty("timeline", "Nothing is known of that time", "Try a later date.")
      : empty("timeline", "No timeline yet", "Each memory takes its place here.");
  }

  #lookAt(day: string): void {
    this.asOf = day || undefined;
    this.until = undefined;
  }

  /** The field is not bound: writing to it would upset a date that is half typed. */
  readonly #showAll = (): void => {
    const field = this.querySelector("input");
    if (field) field.value = "";
    field?.focus();
    this.#lookAt("");
  };
}

define("annals-timeline", Timeline);
