import type { Head } from "../domain/head.ts";
import type { Append } from "../domain/ports/store.ts";
import type { LogView } from "../projections/log-view.ts";

/** After this much, a ledger costs more to hold and to search than to load again. */
const MAX_EVENTS = 256;
const MAX_LENGTH = 2 ** 20;

/**
 * Hands one commit's view to the next, since writes in a row ask about the same events. Its ledger
 * holds all that this writer has appended, so it speaks for the log while nobody else has written.
 */
export class Burst {
  #last: { readonly view: LogView; readonly head: Head } | undefined;
  #length = 0;

  /** The last commit's view if the log is as that left it, or else `fresh`. It is handed out once. */
  resume(fresh: LogView): LogView {
    const last = this.#last;
    this.end();
    if (last?.head.hash === fresh.head.hash && last.head.erasure === fresh.head.erasure)
      return last.view;
    this.#length = 0;
    return fresh;
  }

  /** Call it once the append is stored. */
  keep(view: LogView, { head, events, erase }: Append): void {
    for (const { body } of events) this.#length += body?.length ?? 0;
    const isSmall = head.seq - view.head.seq <= MAX_EVENTS && this.#length <= MAX_LENGTH;
    if (isSmall && events.length > 0 && erase.length === 0) this.#last = { view, head };
  }

  end(): void {
    this.#last = undefined;
  }
}
