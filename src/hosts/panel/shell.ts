import { html, nothing, type PropertyDeclarations } from "lit";
import { keyed } from "lit/directives/keyed.js";
import "./parts/chooser.ts";
import "./parts/coverage.ts";
import { icon } from "./parts/icons.ts";
import { navigation } from "./parts/navigation.ts";
import { define, focusedNear, type Requests, type Subject, View } from "./parts/view.ts";
import { Query } from "./state/query.ts";
import { inspector, sectionView } from "./views/index.ts";

const NOTICE_MS = 4000;

const carriesFiles = (event: DragEvent): boolean =>
  Boolean(event.dataTransfer?.types.includes("Files")) &&
  !(event.target as Element).closest("dialog");

/** The frame around the views: which one shows, what is open beside it, and where the focus goes. */
class Shell extends View {
  static override properties: PropertyDeclarations = {
    greeting: { attribute: false },
    place: { state: true },
    subject: { state: true },
    notice: { state: true },
    isDropping: { state: true },
  };

  /** A notice to open with. */
  declare greeting: string | undefined;
  declare private place: Requests["visit"];
  declare private subject: Subject | undefined;
  declare private notice: string | undefined;
  declare private isDropping: boolean;
  #opener: Element | null = null;
  #noticeTimer: ReturnType<typeof setTimeout> | undefined;

  readonly #conflicts = new Query(this, async () => (await this.session.scope.conflicts()).length, {
    follows: "memories",
  });
  readonly #failures = new Query(this, async () => (await this.session.scope.jobs()).failed.length);

  constructor() {
    super();
    this.place = { section: "memories" };
    this.#on("inspect", (subject) => void this.#inspect(subject ?? undefined));
    this.#on("visit", (place) => void this.#lead(place));
    this.#on("announce", (notice) => this.#announce(notice));
    this.addEventListener("keydown", (event) => this.#onKey(event));
    this.addEventListener("dragover", (event) => this.#onDrag(event));
    this.addEventListener("dragleave", ({ relatedTarget }) => {
      if (!this.contains(relatedTarget as Node | null)) this.isDropping = false;
    });
    this.addEventListener("drop", (event) => this.#onDrop(event));
  }

  protected override willUpdate(): void {
    if (!this.hasUpdated && this.greeting) this.#announce(this.greeting);
  }

  protected override render() {
    const { session, place, subject } = this;
    const waiting = { conflicts: this.#conflicts.value, activity: this.#failures.value };
    return html`<div class="shell">
      <div class="side">
        ${session.isConfined ? nothing : html`<annals-chooser .session=${session}></annals-chooser>`}
        ${navigation(place.section, waiting, (section) => this.#visit({ section }))}
      </div>
      <div class="stage ${subject ? "inspecting" : ""}">
        <div id="view" role="tabpanel" aria-labelledby="tab-${place.section}">
          ${sectionView(session, place)}
        </div>
        ${subject ? keyed(subject, inspector(session, subject)) : nothing}
        <div class="notices" role="status">
          ${this.notice ? html`<div class="notice">${this.notice}</div>` : nothing}
        </div>
      </div>
      <annals-coverage .session=${session}></annals-coverage>
      ${
        this.isDropping
          ? html`<div class="dropping">
              <span class="emblem">${icon("upload")}</span><strong>Drop to import</strong>
            </div>`
          : nothing
      }
    </div>`;
  }

  #on<Name extends keyof Requests>(name: Name, handle: (detail: Requests[Name]) => void): void {
    this.addEventListener(name, (event) => handle((event as CustomEvent<Requests[Name]>).detail));
  }

  #visit(place: Requests["visit"]): void {
    this.place = place;
    this.subject = undefined;
  }

  /** Unlike a tab, a link inside a view takes the focus along. */
  async #lead(place: Requests["visit"]): Promise<void> {
    this.#visit(place);
    (await this.#rendered("#view > *"))?.focusHeading();
  }

  async #inspect(subject: Subject | undefined): Promise<void> {
    const focused = focusedNear(this);
    if (focused?.closest("#view")) this.#opener = focused;
    this.subject = subject;
    const view = await this.#rendered(subject ? ".inspector" : "#view > *");
    if (!subject && this.#opener instanceof HTMLElement && this.#opener.isConnected)
      this.#opener.focus();
    else view?.focusHeading();
  }

  async #rendered(selector: string): Promise<View | null> {
    await this.updateComplete;
    const view = this.querySelector<View>(selector);
    await view?.updateComplete;
    return view;
  }

  #announce(notice: string): void {
    this.notice = notice;
    clearTimeout(this.#noticeTimer);
    this.#noticeTimer = setTimeout(() => (this.notice = undefined), NOTICE_MS);
  }

  #onKey(event: KeyboardEvent): void {
    const isTyping = (event.target as Element).matches("input, textarea, select");
    if (event.key === "Escape" && this.subject && !isTyping) void this.#inspect(undefined);
    else if (event.key === "/" && !isTyping) void this.#search();
    else return;
    event.preventDefault();
  }

  async #search(): Promise<void> {
    this.#visit({ section: "memories" });
    (await this.#rendered("#view > *"))?.querySelector("input")?.focus();
  }

  #onDrag(event: DragEvent): void {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    this.isDropping = true;
  }

  #onDrop(event: DragEvent): void {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    this.isDropping = false;
    const { importing } = this.session;
    if (importing.isRunning) this.#announce("Finish or cancel this import first");
    void importing.start([...(event.dataTransfer?.files ?? [])]);
    void this.#lead({ section: "data" });
  }
}

define("annals-shell", Shell);
