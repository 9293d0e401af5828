import { html } from "lit";
import type { Profile } from "../../../index.ts";
import { icon } from "../parts/icons.ts";
import { answer, empty, failureOf, heading } from "../parts/states.ts";
import { define, View } from "../parts/view.ts";
import { Action } from "../state/action.ts";
import { Query } from "../state/query.ts";

class ProfileView extends View {
  readonly #profile = new Query(this, () => this.session.scope.profile());
  readonly #refreshing = new Action(this);

  protected override render() {
    const refresh = () =>
      this.#refreshing.write(async () => {
        await this.session.scope.profile({ refresh: true });
        this.ask("announce", "Profile is up to date");
      });
    return html`${heading(
        "Profile",
        "The short account of you that goes with every chat.",
        html`<button class="button" aria-disabled=${this.#refreshing.isRunning} @click=${refresh}>
          ${icon("undo")} Refresh
        </button>`,
      )}
      <div class="banners">${failureOf(this.#refreshing)}</div>
      ${answer(this.#profile, ({ lines }) =>
        lines.length > 0
          ? html`<div class="scroll">
              <ul class="card lines">
                ${lines.map((line) => this.#line(line))}
              </ul>
              <p class="hint">
                Each line rests on a memory. Edit or delete that, and the line follows.
              </p>
            </div>`
          : empty(
              "profile",
              "No profile yet",
              "It is drawn from the memories that matter most, once there are some.",
            ),
      )}`;
  }

  #line({ text, memories }: Profile["lines"][number]) {
    return html`<li>
      <bdi class="text">${text}</bdi>
      ${memories.map(
        (memory, index) =>
          html`<button
            class="link"
            aria-description=${text}
            @click=${() => this.ask("inspect", { memory })}
          >
            ${memories.length > 1 ? `Memory ${index + 1}` : "Memory"}${icon("next")}
          </button>`,
      )}
    </li>`;
  }
}

define("annals-profile", ProfileView);
