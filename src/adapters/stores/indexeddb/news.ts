import { isStaging } from "../../../domain/ports/store.ts";
import type { Database } from "./database.ts";
import { endsOfStreams, findStream } from "./streams.ts";

type Listener = (stream: string, after: number, through: number) => void;

/**
 * Tells every connection that a stream has grown. A message is only a hint, which may come late or
 * never, so a watcher reads how far from the store. What one hint misses, the next makes up.
 */
export class News {
  readonly #database: Database;
  readonly #watchers = new Set<(stream: string) => Promise<void>>();
  #channel: BroadcastChannel | undefined;

  constructor(database: Database) {
    this.#database = database;
    if (typeof BroadcastChannel === "undefined") return;
    this.#channel = new BroadcastChannel(`annals:appends:${database.name}`);
    this.#channel.addEventListener("message", ({ data }) => {
      if (typeof data === "string") this.#hint(data);
    });
  }

  tell(stream: string): void {
    if (isStaging(stream)) return;
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a channel has none
    this.#channel?.postMessage(stream);
    this.#hint(stream);
  }

  watch(listener: Listener): () => void {
    const readEnds = () => this.#database.read(endsOfStreams).catch(() => undefined);
    let known = readEnds();
    const look = async (name: string) => {
      const ends = await (known = known.then((held) => held ?? readEnds()));
      const stream = await this.#database.read((records) => findStream(records, name));
      if (!ends || !stream || !this.#watchers.has(look)) return;
      const after = ends.get(name) ?? 0;
      ends.set(name, stream.head.seq);
      if (stream.head.seq > after) listener(name, after, stream.head.seq);
    };
    this.#watchers.add(look);
    return () => void this.#watchers.delete(look);
  }

  close(): void {
    this.#channel?.close();
    this.#channel = undefined;
  }

  #hint(stream: string): void {
    for (const look of this.#watchers) look(stream).catch(() => undefined);
  }
}
