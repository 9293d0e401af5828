import { html, nothing } from "lit";
import type { ImportProgress, ImportReport } from "../../../index.ts";
import { icon } from "../parts/icons.ts";
import { note } from "../parts/states.ts";
import { define, View } from "../parts/view.ts";
import type { ImportState } from "../state/importing.ts";
import { explain } from "../words/errors.ts";
import { count, shortened, size, tally } from "../words/format.ts";
import { asides } from "../words/reports.ts";

const PROBLEMS_SHOWN = 20;

function reportOf(report: ImportReport) {
  const { problems, skipped } = report;
  return html`${note(
    "good",
    html`<strong>Import finished.</strong> Added ${tally(report)}. ${asides(report).join(" ")}
      ${skipped.length > 0 ? html`<p>Not imported: <bdi>${shortened(skipped.join(", "), 400)}</bdi></p>` : nothing}`,
  )}
  ${
    problems.length > 0
      ? note(
          "warning",
          html`<strong>${count(problems.length, "problem")}</strong>
            ${problems.slice(0, PROBLEMS_SHOWN).map(({ file, message }) => html`<bdi class="text">${file && !message.includes(file) ? `${file}: ` : ""}${message}</bdi>`)}
            ${problems.length > PROBLEMS_SHOWN ? html`<p>These are the first ${PROBLEMS_SHOWN}.</p>` : nothing}`,
        )
      : nothing
  }`;
}

function outcomeOf(state: ImportState) {
  if (state.stage === "done") return reportOf(state.report);
  if (state.stage === "failed")
    return note("danger", html`<strong>The import stopped.</strong> ${explain(state.error)}`);
  if (state.stage !== "cancelled") return nothing;
  return note(
    "quiet",
    html`<strong>Import cancelled.</strong> What was added stays. Import the same files again to
      carry on.`,
  );
}

class Import extends View {
  readonly #redraw = (): void => this.requestUpdate();

  override connectedCallback(): void {
    super.connectedCallback();
    this.session.importing.addEventListener("change", this.#redraw);
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.session.importing.removeEventListener("change", this.#redraw);
  }

  /** Choosing and cancelling take each other's place. */
  override focusHeading(): void {
    this.querySelector("button")?.focus();
  }

  protected override render() {
    const { state } = this.session.importing;
    return html`${state.stage === "running" ? this.#running(state.files, state.progress) : this.#invitation()}
    ${state.stage === "choosing" ? this.#choice(state) : outcomeOf(state)}`;
  }

  #choice({ sources, users }: Extract<ImportState, { stage: "choosing" }>) {
    const start = (event: Event) => {
      event.preventDefault();
      void this.session.importing.start(sources, this.querySelector("select")?.value);
    };
    return note(
      "warning",
      html`<strong>This export holds ${count(users.length, "user")}.</strong> Their memories are
        kept apart, so nothing has been imported yet.
        <form class="buttons" @submit=${start}>
          <select aria-label="Whose memories to import" required>
            <option value="">Choose whose to import</option>
            ${users.map(({ id, name }) => html`<option value=${id}>${name ? `${name} (${id})` : id}</option>`)}
          </select>
          <button class="button primary">Import</button>
        </form>`,
    );
  }

  #invitation() {
    const start = (event: Event) => {
      const field = event.target as HTMLInputElement;
      void this.session.importing.start([...(field.files ?? [])]);
      field.value = "";
    };
    return html`<div class="dropzone">
      <span class="emblem">${icon("upload")}</span>
      <h3>Drop files here to import</h3>
      <p class="hint">
        An export from Claude, ChatGPT, mem0 or here, an MCP memory file, or a text file with a fact
        on each line. Only what is new is added.
      </p>
      <button class="button primary" @click=${() => this.querySelector("input")?.click()}>
        Choose files
      </button>
      <input type="file" multiple hidden @change=${start} />
    </div>`;
  }

  #running(files: string[], progress: ImportProgress | undefined) {
    const { bytes = 0, totalBytes } = progress ?? {};
    return html`<div class="dropzone busy">
      <h3>Importing <bdi>${files.length === 1 ? files[0] : count(files.length, "file")}</bdi></h3>
      <div class="meter">
        <span>${progress ? tally(progress) : "Reading…"}</span>
        <span class="state">${totalBytes ? `${size(bytes)} of ${size(totalBytes)}` : ""}</span>
        <progress aria-label="Import" value=${totalBytes ? bytes / totalBytes : nothing}></progress>
      </div>
      <button class="button" @click=${() => this.session.importing.cancel()}>Cancel</button>
    </div>`;
  }
}

define("annals-import", Import);
