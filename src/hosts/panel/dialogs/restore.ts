import { html, nothing, type PropertyDeclarations } from "lit";
import type { RestoreProgress, RestoreReport } from "../../../index.ts";
import { note } from "../parts/states.ts";
import { define } from "../parts/view.ts";
import { asides } from "../words/reports.ts";
import { tally } from "../words/format.ts";
import { Dialog, modal, textOf } from "./dialog.ts";

const STAGES = {
  verifying: "Checking the backup",
  merging: "Restoring",
  indexing: "Preparing search",
};

class Restore extends Dialog {
  static override properties: PropertyDeclarations = {
    progress: { state: true },
    report: { state: true },
  };

  declare private progress: RestoreProgress | undefined;
  declare private report: RestoreReport | undefined;

  protected override render() {
    const { report, action, onClose } = this;
    if (report) {
      const body = html`${note("good", html`Added ${tally(report)}. ${asides(report).join(" ")}`)}
      ${report.problems.slice(0, 5).map(({ message }) => note("warning", message))}`;
      return modal({ title: "Backup restored", body, dismissal: "Done", onClose });
    }
    return modal({
      title: "Restore a backup",
      body: html`<p>
          What the backup holds is added to what is here. Your corrections stay, and so do deletions
          made on either side.
        </p>
        <label class="field"
          ><span>Backup file</span><input name="file" type="file" required autofocus
        /></label>
        <label class="field"
          ><span>Passphrase</span>
          <input name="passphrase" type="password" autocomplete="off" required
        /></label>
        ${action.isRunning ? this.#meter() : nothing}`,
      onClose,
      submit: { label: "Restore", action, run: (form) => action.write(() => this.#restore(form)) },
    });
  }

  override focusHeading(): void {
    this.querySelector("button")?.focus();
  }

  #meter() {
    const { stage = "verifying", events = 0, totalEvents } = this.progress ?? {};
    return html`<div class="meter">
      <span>${STAGES[stage]}…</span>
      <progress
        aria-label=${STAGES[stage]}
        value=${totalEvents ? events / totalEvents : nothing}
      ></progress>
    </div>`;
  }

  async #restore(form: FormData): Promise<void> {
    this.progress = undefined;
    this.report = await this.session.engine.restore(form.get("file") as File, {
      passphrase: textOf(form, "passphrase"),
      signal: this.closing.signal,
      onProgress: (progress) => (this.progress = progress),
      wait: false,
    });
  }
}

define("annals-restore", Restore);
