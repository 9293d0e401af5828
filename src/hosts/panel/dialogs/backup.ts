import { html } from "lit";
import { download } from "../parts/download.ts";
import { define } from "../parts/view.ts";
import { Dialog, modal, textOf } from "./dialog.ts";

class Backup extends Dialog {
  protected override render() {
    const extent = this.session.isConfined
      ? "all of this memory"
      : "everyone’s memory in this store";
    return modal({
      title: "Make a backup",
      body: html`<p>
          The file holds ${extent}, locked with a passphrase. If you lose the passphrase, nobody can
          open it.
        </p>
        <label class="field"
          ><span>Passphrase</span>
          <input name="passphrase" type="password" autocomplete="new-password" required autofocus
        /></label>
        <label class="field"
          ><span>Passphrase again</span>
          <input name="again" type="password" autocomplete="new-password" required
        /></label>`,
      onClose: this.onClose,
      submit: {
        label: this.action.isRunning ? "Backing up…" : "Download backup",
        action: this.action,
        run: (form) => this.action.run(() => this.#save(form)),
      },
    });
  }

  async #save(form: FormData): Promise<void> {
    const { engine, keys, isConfined } = this.session;
    const passphrase = textOf(form, "passphrase");
    if (passphrase !== textOf(form, "again")) throw new Error("The two passphrases differ.");
    const bytes = engine.backup(isConfined ? { passphrase, scope: keys } : { passphrase });
    await download(bytes, "memory-backup", "age", this.closing.signal);
    this.close();
    this.ask("announce", "Backup downloaded");
  }
}

define("annals-backup", Backup);
