import type { Head } from "../../domain/head.ts";
import type { Nearness, Receipt, SqlRow, SqlValue } from "../../domain/ports/recent.ts";
import { unique } from "../../domain/values.ts";
import { inTurn } from "../in-turn.ts";
import { type Setting, Share } from "./share.ts";
import { Timeline } from "./timeline.ts";

const STREAMS_PER_PAGE = 100;

/**
 * Keeps the tables at the store's newest events, and answers from them. A step that fails leaves
 * them half moved, so every later step fails in the same way and nothing more is saved.
 */
export class RecentWindow {
  readonly #setting: Setting;
  readonly #timeline: Timeline;
  readonly #shares = new Map<string, Share>();
  readonly #heads = new Map<string, Head>();
  /** The streams that were appended to since their heads were read. */
  readonly #moved = new Set<string>();
  readonly #inTurn = inTurn();
  #waiting = 0;
  #fault: { cause: unknown } | undefined;
  #hasListed = false;
  #isSaved = false;

  private constructor(setting: Setting) {
    this.#setting = setting;
    this.#timeline = new Timeline(setting.store.log, setting.breathe);
  }

  static async open(setting: Setting): Promise<RecentWindow> {
    const opened = new RecentWindow(setting);
    for (const position of await setting.tables.positions()) {
      opened.#shares.set(position.stream, new Share(setting, position));
    }
    return opened;
  }

  get isBroken(): boolean {
    return this.#fault !== undefined;
  }

  /** Whether it knows of work for `follow`. A read can find some that no one announced. */
  get isBehind(): boolean {
    return this.#moved.size > 0 || !this.#isSaved;
  }

  noteAppend(stream: string): void {
    this.#moved.add(stream);
  }

  /** Resolves to false while some events still wait for the embedder. */
  follow(): Promise<boolean> {
    return this.#step(async () => {
      const isComplete = await this.#catchUp({ trustsNotes: this.#hasListed });
      if (!this.#isSaved) await this.#setting.tables.save();
      this.#isSaved = true;
      return isComplete;
    });
  }

  /** Text is worked out only here, since nothing else reads it. */
  sql(query: string, parameters: readonly SqlValue[]): Promise<SqlRow[]> {
    return this.#turn(async () => {
      await this.#orBreak(async () => {
        // Word of another tab's append can come late, or never.
        await this.#catchUp({ trustsNotes: false });
        for (const share of this.#shares.values()) await share.describe();
      });
      return this.#setting.tables.select(query, parameters);
    });
  }

  scrub(stream: string): Promise<void> {
    return this.#step(() => this.#readHead(stream));
  }

  async receipts(stream: string, through: number, limit: number): Promise<Receipt[]> {
    const receipts = await this.#ifFree(stream, async ({ position }) =>
      position.through < through ? [] : this.#setting.tables.receipts(stream, through, limit),
    );
    return receipts ?? [];
  }

  async nearness(
    stream: string,
    space: string,
    query: Float32Array,
  ): Promise<Nearness | undefined> {
    if (space !== this.#setting.space) return undefined;
    return this.#ifFree(stream, async ({ vectors }) => vectors?.nearness(query));
  }

  async #ifFree<T>(stream: string, read: (share: Share) => Promise<T>): Promise<T | undefined> {
    if (this.#waiting > 0) return undefined;
    return this.#step(async () => {
      const head = await this.#setting.store.log.head(stream);
      const share = this.#shares.get(stream);
      if (head?.hash !== this.#heads.get(stream)?.hash) this.noteAppend(stream);
      return share && (await share.isOf(head)) ? read(share) : undefined;
    });
  }

  #step<T>(task: () => Promise<T>): Promise<T> {
    return this.#turn(() => this.#orBreak(task));
  }

  #turn<T>(task: () => Promise<T>): Promise<T> {
    this.#waiting++;
    return this.#inTurn(task).finally(() => this.#waiting--);
  }

  async #orBreak<T>(task: () => Promise<T>): Promise<T> {
    if (this.#fault) throw this.#fault.cause;
    try {
      return await task();
    } catch (cause) {
      this.#fault = { cause };
      throw cause;
    }
  }

  async #catchUp({ trustsNotes }: { trustsNotes: boolean }): Promise<boolean> {
    const moved = [...this.#moved];
    this.#moved.clear();
    const streams = trustsNotes ? moved : await this.#everyStream();
    for (const stream of streams) await this.#readHead(stream);
    this.#hasListed = true;

    const wanted = await this.#timeline.newest(this.#heads, this.#setting.maxEvents);
    for (const [stream, stretch] of wanted) {
      if (stretch.after === stretch.through) {
        await this.#evict(stream);
        continue;
      }
      const head = this.#heads.get(stream)!;
      const empty = { stream, after: 0, through: 0, hash: "", erasure: head.erasure };
      const share = this.#shares.get(stream) ?? new Share(this.#setting, empty);
      this.#shares.set(stream, share);
      await this.#changing(share, () => share.moveTo(stretch, head));
    }

    let isComplete = true;
    for (const { vectors, position } of this.#shares.values()) {
      if (vectors && !(await vectors.fill(position))) isComplete = false;
    }
    return isComplete;
  }

  async #everyStream(): Promise<string[]> {
    const streams: string[] = [];
    for (let page; !page || page.length === STREAMS_PER_PAGE; streams.push(...page)) {
      page = await this.#setting.store.log.streams({
        after: streams.at(-1),
        limit: STREAMS_PER_PAGE,
      });
    }
    return unique([...streams, ...this.#heads.keys(), ...this.#shares.keys()]);
  }

  /** And removes what that head shows to be erased, or of another log. */
  async #readHead(stream: string): Promise<void> {
    const head = await this.#setting.store.log.head(stream);
    const share = this.#shares.get(stream);
    if (head && share && (await share.isOf(head))) {
      await this.#changing(share, () => share.scrub(head));
    } else if (share || head?.hash !== this.#heads.get(stream)?.hash) {
      this.#timeline.forget(stream);
      await this.#evict(stream);
    }
    if (head) this.#heads.set(stream, head);
    else this.#heads.delete(stream);
  }

  async #changing(share: Share, change: () => Promise<void>): Promise<void> {
    const before = share.position;
    await change();
    if (share.position !== before) this.#isSaved = false;
  }

  async #evict(stream: string): Promise<void> {
    await this.#shares.get(stream)?.remove();
    if (this.#shares.delete(stream)) this.#isSaved = false;
  }
}
