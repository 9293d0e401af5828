import { isStaging } from "../../../domain/ports/store.ts";

type Notice = [stream: string, after: number, through: number];
type Listener = (...notice: Notice) => void;

const isNotice = (data: unknown): data is Notice =>
  Array.isArray(data) &&
  typeof data[0] === "string" &&
  Number.isInteger(data[1]) &&
  Number.isInteger(data[2]);

/** Tells every connection to a database of appends. Only a hint: a tab may die before it tells. */
export class News {
  readonly #watchers = new Set<{ listener: Listener }>();
  #channel: BroadcastChannel | undefined;

  constructor(database: string) {
    if (typeof BroadcastChannel === "undefined") return;
    this.#channel = new BroadcastChannel(`annals:appends:${database}`);
    this.#channel.addEventListener("message", ({ data }) => {
      if (isNotice(data)) for (const { listener } of this.#watchers) listener(...data);
    });
  }

  tell(...notice: Notice): void {
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a channel has none
    if (!isStaging(notice[0])) this.#channel?.postMessage(notice);
  }

  watch(listener: Listener): () => void {
    const watcher = { listener };
    this.#watchers.add(watcher);
    return () => void this.#watchers.delete(watcher);
  }

  close(): void {
    this.#channel?.close();
    this.#channel = undefined;
  }
}
