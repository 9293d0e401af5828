import { html, nothing, type PropertyDeclarations } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { Memory } from "../../../index.ts";
import { icon } from "../parts/icons.ts";
import { answer, empty, failureOf, heading } from "../parts/states.ts";
import { define, View } from "../parts/view.ts";
import { Action } from "../state/action.ts";
import { Query } from "../state/query.ts";
import { number, shortened } from "../words/format.ts";
import { periodOf } from "../words/memory.ts";

type Pair = [older: Memory, newer: Memory];

const AT_A_TIME = 20;

/** Memories that contradict each other, side by side. */
class Conflicts extends View {
  static override properties: PropertyDeclarations = { shown: { state: true } };

  declare private shown: number | undefined;
  readonly #conflicts = new Query(this, () => this.session.scope.conflicts(), {
    follows: "memories",
  });
  readonly #resolving = new Action(this);

  protected override render() {
    return html`${heading("Conflicts", "When two memories disagree, both are flagged until you choose.")}
    ${answer(this.#conflicts, (pairs) =>
      pairs.length > 0
        ? this.#pairs(pairs)
        : empty("check", "No conflicts", "No memory is known to contradict another."),
    )}`;
  }

  #pairs(pairs: Pair[]) {
    const { shown = AT_A_TIME } = this;
    return html`<div class="scroll">
      ${failureOf(this.#resolving)}
      ${repeat(
        pairs.slice(0, shown),
        (pair) => pair.map(({ id }) => id).join(),
        ([older, newer], index) =>
          html`<div class="conflict" role="group" aria-label="Conflict ${index + 1}">
            ${this.#side("Earlier", older, newer, index)}
            <div class="versus"><span>or</span></div>
            ${this.#side("Later", newer, older, index)}
          </div>`,
      )}
      ${
        pairs.length > shown
          ? html`<button class="link" @click=${() => (this.shown = shown + AT_A_TIME)}>
              Show more (${number(pairs.length - shown)} left)
            </button>`
          : nothing
      }
    </div>`;
  }

  #side(name: string, memory: Memory, rival: Memory, index: number) {
    const id = `conflict-${index}-${name}`;
    const keep = () =>
      this.#resolving.write(async () => {
        await this.session.scope.resolve(memory.id, rival.id);
        this.ask("announce", "Conflict resolved");
      });
    return html`<div class="claim">
      <div class="facts">
        <span class="badge quiet">${name}</span><span>${periodOf(memory)}</span>
      </div>
      <bdi id=${id} class="text">${shortened(memory.text, 600)}</bdi>
      <div class="buttons">
        <button
          class="button"
          aria-describedby=${id}
          aria-disabled=${this.#resolving.isRunning}
          @click=${keep}
        >
          ${icon("check")} Keep this
        </button>
        <button
          class="link"
          aria-describedby=${id}
          @click=${() => this.ask("inspect", { memory: memory.id })}
        >
          Details
        </button>
      </div>
    </div>`;
  }
}

define("annals-conflicts", Conflicts);
