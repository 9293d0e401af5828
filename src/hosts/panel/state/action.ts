import type { View } from "../parts/view.ts";

/** Something that the person asked for: one at a time, with its failure kept to show. */
export class Action {
  isRunning = false;
  failure: { error: unknown } | undefined;
  readonly #host: View;

  constructor(host: View) {
    this.#host = host;
  }

  async run(work: () => Promise<void>): Promise<void> {
    if (this.isRunning) return;
    this.isRunning = true;
    this.failure = undefined;
    this.#host.requestUpdate();
    try {
      await work();
    } catch (error) {
      this.failure = { error };
    }
    this.isRunning = false;
    this.#host.requestUpdate();
  }

  /** Also after a failure, which often means that the view was out of date. */
  async write(work: () => Promise<void>): Promise<void> {
    await this.run(work);
    this.#host.session.changes.tell("memories");
  }
}
