import { html, nothing } from "lit";
import type { FailedJob, Page } from "../../../index.ts";
import { icon } from "../parts/icons.ts";
import { pagedList } from "../parts/list.ts";
import { answer, empty, failureOf, heading, note } from "../parts/states.ts";
import { define, View } from "../parts/view.ts";
import { Action } from "../state/action.ts";
import { Pages } from "../state/pages.ts";
import { Query } from "../state/query.ts";
import { type Entry, jobName, wordingOf } from "../words/activity.ts";
import { explain } from "../words/errors.ts";
import { count, moment, number, shortened } from "../words/format.ts";

const FAILURES_SHOWN = 3;

function entryRow(entry: Entry) {
  const [title, name] = wordingOf(entry);
  return html`<div class="row beside event ${entry.memoryId && !entry.erased ? "" : "inert"}">
    <span class="avatar ${entry.type === "job.failed" ? "danger" : "quiet"}">${icon(name)}</span>
    <div>
      <div class="facts"><strong>${title}</strong><span>${moment(entry.at)}</span></div>
      ${entry.erased ? html`<span class="hint">Its words have been deleted.</span>` : nothing}
      ${entry.text ? html`<bdi class="text">${shortened(entry.text, 300)}</bdi>` : nothing}
    </div>
  </div>`;
}

/** What has happened, newest first, under any background work that failed. */
class Activity extends View {
  readonly #entries: Pages<Page<Entry>> = new Pages(this, async (paging) => {
    const page = await this.session.scope.activity(paging);
    // What a job did has entries of its own, which its receipt would only bury.
    return { ...page, items: page.items.filter(({ type }) => type !== "job.finished") };
  });
  readonly #jobs = new Query(this, () => this.session.scope.jobs());
  readonly #retrying = new Action(this);

  protected override render() {
    const { failed = [], pending = 0, reason } = this.#jobs.value ?? {};
    const lead =
      pending > 0
        ? `${count(pending, "item is", "items are")} waiting to be learned from.`
        : "Everything that was saved, changed or deleted.";
    return html`${heading("Activity", lead)}
      <div class="banners">
        ${reason ? note("warning", html`Learning is held up. ${reason}`) : nothing}
        ${this.#jobs.failure && !this.#entries.failure ? note("danger", explain(this.#jobs.failure.error)) : nothing}
        ${failed.length > 0 ? this.#failures(failed) : nothing} ${failureOf(this.#retrying)}
      </div>
      ${answer(this.#entries, ({ items }) =>
        items.length === 0
          ? empty(
              "activity",
              "Nothing has happened yet",
              "Every change to what is remembered will be listed here.",
            )
          : pagedList(this.#entries, {
              label: "Activity",
              identify: ({ seq }) => String(seq),
              show: entryRow,
              open: ({ memoryId, erased }) => {
                if (memoryId && !erased) this.ask("inspect", { memory: memoryId });
              },
            }),
      )}`;
  }

  #failures(failed: FailedJob[]) {
    const retry = () =>
      this.#retrying.write(async () => {
        const left = (await this.session.scope.retry()).failed.length;
        this.ask(
          "announce",
          left > 0 ? `${count(left, "task")} failed again` : "All tasks finished",
        );
      });
    const causes = [
      ...new Set(failed.map(({ job, reason }) => `${jobName(job)}: ${shortened(reason, 160)}`)),
    ];
    const { isRunning } = this.#retrying;
    return note(
      "warning",
      html`<div class="failures">
        <div>
          <strong>${count(failed.length, "task")} failed</strong>
          ${causes.slice(0, FAILURES_SHOWN).map((cause) => html`<bdi class="text">${cause}</bdi>`)}
          ${causes.length > FAILURES_SHOWN ? html`<p>And ${number(causes.length - FAILURES_SHOWN)} more, listed below.</p>` : nothing}
        </div>
        <button class="button" aria-disabled=${isRunning} @click=${retry}>
          ${isRunning ? "Retrying…" : "Retry"}
        </button>
      </div>`,
    );
  }
}

define("annals-activity", Activity);
