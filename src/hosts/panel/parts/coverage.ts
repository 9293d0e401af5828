import { html, nothing, type PropertyDeclarations } from "lit";
import type { Coverage, Progress } from "../../../index.ts";
import { modal } from "../dialogs/dialog.ts";
import { Query } from "../state/query.ts";
import { explain } from "../words/errors.ts";
import { number } from "../words/format.ts";
import { icon } from "./icons.ts";
import { answer, note } from "./states.ts";
import { define, View } from "./view.ts";

const BARS = [
  ["lexical", "By words", "messages and memories can be found by their exact words."],
  ["semantic", "By meaning", "messages and memories can be found by asking in other words."],
  ["memories", "Saved memories", "saved memories can be found by every search that is on."],
] as const;

const TURNED_OFF = "Search by meaning is turned off, so only words are matched.";
const POLL_MS = { moving: 700, stalled: 8000 };

function stateOf({ indexed, total, complete, cause }: Progress): string {
  if (cause === "off") return "Off";
  if (cause === "loading") return "Loading";
  if (complete) return "Ready";
  return cause === "failed"
    ? "Paused"
    : `${Math.min(99, Math.floor((100 * indexed) / Math.max(total, 1)))}%`;
}

function bar(name: string, progress: Progress) {
  const state = stateOf(progress);
  const share = state === "Ready" ? 1 : progress.indexed / Math.max(progress.total, 1);
  return html`<div class="meter ${state === "Paused" ? "paused" : ""}">
    <span>${name}</span><span class="state">${state}</span>
    <progress aria-label=${name} value=${share}></progress>
  </div>`;
}

/** How much search can reach. Indexing writes no events, so it is polled until it is complete. */
class CoverageBars extends View {
  static override properties: PropertyDeclarations = { isExplaining: { state: true } };

  declare private isExplaining: boolean;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #delay = POLL_MS.moving;

  readonly #coverage: Query<Coverage> = new Query(this, async () => {
    clearTimeout(this.#timer);
    const last = this.#coverage.value;
    const next = await this.session.scope.coverage();
    const hasMoved = last && BARS.some(([name]) => last[name].indexed !== next[name].indexed);
    if (hasMoved) this.session.changes.tell("index");
    this.#delay = hasMoved ? POLL_MS.moving : Math.min(this.#delay * 1.3, POLL_MS.stalled);
    const isWaiting = BARS.some(([name]) => !["Ready", "Off"].includes(stateOf(next[name])));
    if (isWaiting && this.isConnected)
      this.#timer = setTimeout(this.#coverage.refresh, this.#delay);
    return next;
  });

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearTimeout(this.#timer);
  }

  protected override render() {
    const { value, failure } = this.#coverage;
    return html`<div class="coverage" role="group" aria-label="Ready to search">
        <span class="caption">Ready to search</span>
        <button
          class="button bare"
          aria-label="About search progress"
          @click=${() => (this.isExplaining = true)}
        >
          ${icon(failure ? "warning" : "info")}
        </button>
        ${value ? BARS.map(([key, name]) => bar(name, value[key])) : nothing}
        ${failure ? html`<p class="unknown" title=${explain(failure.error)}>Not known just now</p>` : nothing}
      </div>
      ${this.isExplaining ? this.#explanation() : nothing}`;
  }

  #explanation() {
    const explained = (coverage: Coverage) =>
      BARS.map(([key, name, meaning]) => {
        const { indexed, total, cause, reason } = coverage[key];
        return html`<div class="explained">
          ${bar(name, coverage[key])}
          <p class="hint">${number(indexed)} of ${number(total)} ${meaning}</p>
          ${reason ? note("quiet", cause === "off" ? TURNED_OFF : reason) : nothing}
        </div>`;
      });
    return modal({
      title: "Ready to search",
      body: html`<p class="hint">The newest is prepared first, and you can search all the while.</p>
        ${answer(this.#coverage, explained)}`,
      dismissal: "Close",
      onClose: () => (this.isExplaining = false),
    });
  }
}

define("annals-coverage", CoverageBars);
