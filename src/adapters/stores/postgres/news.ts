import { type EventLog, isStaging } from "../../../domain/ports/store.ts";
import { chunksOf } from "../../../domain/values.ts";
import type { Database } from "./database.ts";

type Listener = Parameters<NonNullable<EventLog["watch"]>>[0];

const GATHER_MS = 100;
/** A payload holds under 8,000 bytes. */
const ITEMS_PER_NOTICE = 100;

/**
 * Tells other nodes of appends. It is sent after the commit and in batches, because a NOTIFY inside
 * one takes a lock that makes every writer of the server wait its turn.
 */
export class News {
  readonly #database: Database;
  readonly #sender = crypto.randomUUID();
  readonly #watchers = new Set<{ listener: Listener }>();
  #items: [stream: string, after: number, through: number][] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(database: Database) {
    this.#database = database;
  }

  tell(stream: string, after: number, through: number): void {
    if (isStaging(stream) || through === after) return;
    for (const { listener } of this.#watchers) listener(stream, after, through);
    const last = this.#items.at(-1);
    if (last?.[0] === stream && last[2] === after) last[2] = through;
    else this.#items.push([stream, after, through]);
    this.#timer ??= setTimeout(() => void this.send(), GATHER_MS);
  }

  /** Never rejects: the appends stand, whoever hears of them. */
  async send(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const notices = [...chunksOf(this.#items.splice(0), ITEMS_PER_NOTICE)].map((items) =>
      [this.#sender, ...items].join(" "),
    );
    if (notices.length === 0) return;
    const { driver, name } = this.#database;
    await driver
      .query("SELECT pg_notify($1, notice) FROM unnest($2::text[]) notice", [name, notices])
      .catch(() => undefined);
  }

  watch(listener: Listener): () => void {
    const watcher = { listener };
    this.#watchers.add(watcher);
    const stop = this.#database.driver.listen(this.#database.name, (notice) => {
      if (notice.startsWith(this.#sender)) return;
      for (const [, stream, after, through] of notice.matchAll(/(\w+),(\d+),(\d+)/g))
        listener(stream!, Number(after), Number(through));
    });
    return () => {
      this.#watchers.delete(watcher);
      stop();
    };
  }
}
