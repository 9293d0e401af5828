/**
 * Tells every node of appends, through a short Redis stream. Unlike a channel, it keeps what a watcher
 * missed while it was connecting, belongs to one database, and needs no rights beyond the keys.
 */
import { setTimeout as sleep } from "node:timers/promises";
import type { EventLog } from "../../../domain/ports/store.ts";
import { Connection } from "./connection.ts";
import type { Keyspace } from "./keyspace.ts";

type Listener = Parameters<NonNullable<EventLog["watch"]>>[0];
type Entry = [id: string, fields: [name: string, item: string]];

const ITEMS_KEPT = 10_000;
const ITEMS_PER_READ = 1000;
/** Each empty reply shows that the connection is still good. */
const WAIT_MS = 5000;
const LISTEN_AGAIN_MS = 500;

export const TELLING = `
local function tell(stream, after, through)
  local item = stream .. ' ' .. after .. ' ' .. through
  plan('XADD', key('news'), 'MAXLEN', '~', '${ITEMS_KEPT}', '*', 'append', item)
end
`;

export class News {
  readonly #keyspace: Keyspace;
  readonly #watchers = new Set<{ listener: Listener }>();
  #listening: AbortController | undefined;
  #isClosed = false;

  constructor(keyspace: Keyspace) {
    this.#keyspace = keyspace;
  }

  watch(listener: Listener): () => void {
    const watcher = { listener };
    this.#watchers.add(watcher);
    if (!this.#listening && !this.#isClosed) {
      this.#listening = new AbortController();
      void this.#keepListening(this.#listening.signal);
    }
    return () => {
      this.#watchers.delete(watcher);
      if (this.#watchers.size === 0) this.#stop();
    };
  }

  close(): void {
    this.#isClosed = true;
    this.#stop();
  }

  #stop(): void {
    this.#listening?.abort();
    this.#listening = undefined;
  }

  async #keepListening(signal: AbortSignal): Promise<void> {
    // A connection that is waiting can do nothing else.
    const connection = new Connection(this.#keyspace.settings);
    signal.addEventListener("abort", () => connection.destroy());
    let lastId: string | undefined;
    while (!signal.aborted) {
      try {
        lastId ??= await this.#newestId();
        for (const [id, [, item]] of await this.#entriesAfter(lastId, connection)) {
          lastId = id;
          if (!signal.aborted) this.#tell(item);
        }
      } catch {
        await sleep(LISTEN_AGAIN_MS, undefined, { signal }).catch(() => undefined);
      }
    }
  }

  /** On the connection that is open already, so that it comes before the caller's next write. */
  async #newestId(): Promise<string> {
    const command = ["XREVRANGE", this.#keyspace.key("news"), "+", "-", "COUNT", "1"];
    const [newest] = await this.#keyspace.connection.send<Entry[]>(command);
    return newest?.[0] ?? "0";
  }

  async #entriesAfter(id: string, connection: Connection): Promise<Entry[]> {
    const limits = ["COUNT", `${ITEMS_PER_READ}`, "BLOCK", `${WAIT_MS}`];
    const reply = await connection.send<[[key: string, Entry[]]] | null>(
      ["XREAD", ...limits, "STREAMS", this.#keyspace.key("news"), id],
      { blocksMs: WAIT_MS },
    );
    return reply?.[0][1] ?? [];
  }

  #tell(item: string): void {
    const [stream = "", after, through] = item.split(" ");
    for (const { listener } of this.#watchers) listener(stream, Number(after), Number(through));
  }
}
