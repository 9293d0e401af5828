import type { Event } from "./domain/events.ts";
import type { ScopeKeys } from "./domain/keys.ts";
import type { EventLog } from "./domain/ports/store.ts";
import { ScopeReader } from "./projections/browse/reader.ts";
import { gapsIn, holds, joined, type Stretch } from "./projections/checkpoint.ts";
import { inTurn } from "./projections/in-turn.ts";
import { LogView } from "./projections/log-view.ts";

/** An event as docs/log.md describes it. `body` is null if it has none, or it was erased. */
export interface LogEvent extends Event {
  /** Empty if the scope was forgotten whole by another process. */
  readonly scope: ScopeKeys;
}

export type Listener = (event: LogEvent) => void;

export const logEventOf = (scope: ScopeKeys, event: Event): LogEvent => ({ scope, ...event });

/** Tells listeners of each new event once: this engine's at once, and others' as the store sees them. */
export class Subscriptions {
  readonly #listeners = new Set<{ listener: Listener }>();
  /** A store may report this engine's writes too, before or after they are published. */
  readonly #told = new Map<string, Stretch[]>();
  readonly #inTurn = inTurn();
  #stopWatching: (() => void) | undefined;

  add(listener: Listener, log: EventLog): () => void {
    const subscription = { listener };
    this.#stopWatching ??= log.watch?.((stream, after, through) =>
      this.announce(log, stream, { after, through }),
    );
    this.#listeners.add(subscription);
    return () => {
      this.#listeners.delete(subscription);
      if (this.#listeners.size === 0) this.close();
    };
  }

  /** Reads these events from the log and tells of them, soon. */
  announce(log: EventLog, stream: string, written: Stretch): void {
    if (this.#listeners.size === 0) return;
    this.#inTurn(() => this.#tellOf(log, stream, written)).catch((error: unknown) => {
      if (this.#listeners.size > 0) report(error);
    });
  }

  /** Takes consecutive events of one stream. */
  publish(stream: string, scope: ScopeKeys, events: readonly Event[]): void {
    const [first, last] = [events[0], events.at(-1)];
    if (this.#listeners.size === 0 || !first || !last) return;
    const told = this.#told.get(stream) ?? [];
    this.#told.set(stream, joined([...told, { after: first.seq - 1, through: last.seq }]));

    const present = [...this.#listeners];
    for (const event of events) {
      if (told.some((stretch) => holds(stretch, event.seq))) continue;
      for (const subscription of present) {
        if (!this.#listeners.has(subscription)) continue;
        tell(subscription.listener, logEventOf(scope, event)).catch(report);
      }
    }
  }

  close(): void {
    this.#stopWatching?.();
    this.#stopWatching = undefined;
    this.#listeners.clear();
    this.#told.clear();
  }

  async #tellOf(log: EventLog, stream: string, written: Stretch): Promise<void> {
    for (const stretch of gapsIn(this.#told.get(stream) ?? [], written)) {
      const scope = (await new ScopeReader(log, stream, 0).keys()) ?? {};
      const view = await LogView.open(log, stream);
      for await (const events of view.scan(stretch)) this.publish(stream, scope, events);
    }
  }
}

/** Calls it at once, and rejects whether it throws or, being async, rejects. */
const tell = async (listener: (event: LogEvent) => unknown, event: LogEvent): Promise<unknown> =>
  listener(structuredClone(event));

/** The write has succeeded, so a listener's fault is neither its caller's nor a reason to crash. */
const report = (error: unknown): void => console.error("An Annals subscription failed:", error);
