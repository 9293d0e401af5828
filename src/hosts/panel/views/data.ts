import { html, nothing, type PropertyDeclarations } from "lit";
import "../dialogs/backup.ts";
import "../dialogs/deletion.ts";
import { totalErasure } from "../dialogs/erasures.ts";
import "../dialogs/restore.ts";
import { download } from "../parts/download.ts";
import { icon } from "../parts/icons.ts";
import { failureOf, heading, note } from "../parts/states.ts";
import { define, View } from "../parts/view.ts";
import { Action } from "../state/action.ts";
import { Query } from "../state/query.ts";
import { size } from "../words/format.ts";
import "./import.ts";

const offer = (title: string, advice: string, buttons: unknown) =>
  html`<li>
    <div>
      <h3>${title}</h3>
      <p class="hint">${advice}</p>
    </div>
    <div class="buttons">${buttons}</div>
  </li>`;

/** Ways in and out: import, export, backup, restore and deleting it all. */
class Data extends View {
  static override properties: PropertyDeclarations = { dialog: { state: true } };

  declare private dialog: "backup" | "restore" | "delete" | undefined;
  readonly #status = new Query(this, async () => this.session.engine.status());
  readonly #exporting = new Action(this);

  protected override render() {
    const { session, dialog } = this;
    const room = this.#status.value?.room;
    const dismiss = () => (this.dialog = undefined);
    return html`${heading("Import and export", "Bring your history in, and take all of it with you.")}
      <div class="scroll">
        <annals-import .session=${session}></annals-import>
        <ul class="card offers">
          ${offer(
            "Export",
            "Markdown is for reading. JSON Lines can be imported again. Neither is encrypted.",
            html`${this.#export("Markdown", "markdown", "md")}
            ${this.#export("JSON Lines", "jsonl", "jsonl")}`,
          )}
          ${offer(
            "Backup",
            "One encrypted file, to keep safe or to move to another device.",
            html`<button class="button" @click=${() => (this.dialog = "backup")}>
                ${icon("lock")} Back up
              </button>
              <button class="button" @click=${() => (this.dialog = "restore")}>
                ${icon("undo")} Restore
              </button>`,
          )}
          ${offer(
            "Delete everything",
            "Erase every memory, message and conversation here, for good.",
            html`<button class="button risky" @click=${() => (this.dialog = "delete")}>
              ${icon("trash")} Delete everything
            </button>`,
          )}
        </ul>
        ${failureOf(this.#exporting)}
        ${room?.persistent === false ? note("warning", "This browser may clear what is remembered if it runs short of space. A backup keeps it safe.") : nothing}
        ${
          room?.usedBytes === undefined
            ? nothing
            : html`<p class="hint">
                This site is using
                ${size(room.usedBytes)}${room.quotaBytes ? ` of the ${size(room.quotaBytes)} it may have` : ""}.
              </p>`
        }
      </div>
      ${dialog === "backup" ? html`<annals-backup .session=${session} @dismiss=${dismiss}></annals-backup>` : nothing}
      ${dialog === "restore" ? html`<annals-restore .session=${session} @dismiss=${dismiss}></annals-restore>` : nothing}
      ${dialog === "delete" ? html`<annals-deletion .session=${session} .erasure=${totalErasure(session)} @dismiss=${dismiss}></annals-deletion>` : nothing}`;
  }

  #export(label: string, format: "jsonl" | "markdown", extension: string) {
    const save = () =>
      this.#exporting.run(async () => {
        await download(this.session.scope.export({ format }), "memory", extension);
        this.ask("announce", "Export downloaded");
      });
    return html`<button class="button" aria-disabled=${this.#exporting.isRunning} @click=${save}>
      ${icon("download")} ${label}
    </button>`;
  }
}

define("annals-data", Data);
