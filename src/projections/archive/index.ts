import { isLive } from "../../domain/events.ts";
import { byRank } from "../../domain/family.ts";
import { matches } from "../../domain/filter.ts";
import type { Head } from "../../domain/head.ts";
import { Memories, type Memory, type SavedMemory } from "../../domain/memory.ts";
import type { EventLog, Store } from "../../domain/ports/store.ts";
import { chunksOf } from "../../domain/values.ts";
import { DEFAULT_PAGE_SIZE, type Page } from "../browse/page.ts";
import { type Entity, isListed, type ListOptions, ScopeReader } from "../browse/reader.ts";
import type { Checkpoint, Projection } from "../checkpoint.ts";
import { inTurn } from "../in-turn.ts";
import { LogView } from "../log-view.ts";
import { SegmentSet } from "../segments/segment-set.ts";
import type { Entry } from "./entry.ts";
import { entitiesOf, listOf } from "./listings.ts";
import { RegisterLoader } from "./loader.ts";
import { Pace } from "../pace.ts";
import type { Register } from "./register.ts";
import { archiveFormat, type ArchiveSegment, buildArchiveSegment } from "./segment.ts";
import { ARCHIVE_PAGE, archivedPartOf, holdsArchived } from "./source.ts";
import { periodAsked, type Timeline, timelineOf, type TimelineOptions } from "./timeline.ts";

export { archiveFormat };
export type { Timeline, TimelineOptions };

export const ARCHIVE = "archive";

const MEMORIES_PER_VIEW = 64;
const VIEWING_COST = 100;
/** How many memories an unfiltered list looks at for each that it wants, before it asks the archive. */
const PATIENCE = 4;

/** Finds a scope's memories by status, label and time. It proposes them, and the log has the last word. */
export class Archive implements Projection {
  readonly name = ARCHIVE;
  readonly #log: EventLog;
  readonly #stream: string;
  readonly #set: SegmentSet<ArchiveSegment>;
  readonly #pace: Pace;
  readonly #loader: RegisterLoader;
  readonly #inTurn = inTurn();
  /** The checkpoint at which there was last nothing to fill or merge. */
  #restingAt: string | undefined;

  constructor(store: Store, stream: string, breathe: () => Promise<void>) {
    this.#log = store.log;
    this.#stream = stream;
    this.#set = new SegmentSet(archivedPartOf(store), stream, ARCHIVE, archiveFormat);
    this.#pace = new Pace(breathe);
    this.#loader = new RegisterLoader(store.log, stream, this.#set, this.#pace);
  }

  async step(signal: AbortSignal): Promise<Head | undefined> {
    const checkpoint = await this.#set.checkpoint();
    if (await this.#canRest(checkpoint)) return checkpoint.head;
    const head = await this.#set.step({ page: ARCHIVE_PAGE, build: buildArchiveSegment }, signal);
    if (head) this.#restingAt = checkpoint.text;
    return head;
  }

  async entities(now: number): Promise<Entity[]> {
    return (await this.#ask((register) => entitiesOf(register, now, this.#pace))).answer;
  }

  async list(options: ListOptions, now: number): Promise<Page<Memory>> {
    const { status = "current", filter = {}, limit = DEFAULT_PAGE_SIZE } = options;
    const isUnfiltered = Object.values(filter).every((value) => value === undefined);
    if (isUnfiltered && (status === "current" || status === "all")) {
      const reader = new ScopeReader(this.#log, this.#stream, now);
      const page = await reader.list(options, PATIENCE * (limit + 1));
      if (page.items.length === limit || page.cursor === undefined) return page;
    }
    const { answer, head } = await this.#ask((register) =>
      listOf(register, options, now, this.#pace),
    );
    const items = await this.#read(answer.items, head, now, (memories, member) => {
      const memory = memories.view(member);
      return isListed(memory, options) ? [memory] : [];
    });
    return { ...answer, items };
  }

  async timeline(options: TimelineOptions, now: number): Promise<Timeline> {
    const { asOf, filter } = options;
    const { answer, head } = await this.#ask(({ entries }) =>
      timelineOf(entries, options, this.#pace),
    );
    const items = await this.#read(answer.items, head, now, (memories, member) => {
      const memory = memories.view(member);
      const holds = memories.wasTrue(member, periodAsked(asOf));
      return holds && matches(memory, filter) ? [memory] : [];
    });
    return { ...answer, items };
  }

  /** Each pair has the older first. The pair with the newest memory leads. */
  async conflicts(now: number): Promise<[Memory, Memory][]> {
    const { answer, head } = await this.#ask(async ({ entries }) =>
      entries.filter(({ standing }) => standing?.isContested),
    );
    const found = await this.#read(answer, head, now, (memories, newer) =>
      memories
        .family(newer)
        .rivals(newer)
        .filter((older) => isLive(older, "memory.saved"))
        .filter((older) => byRank(older, newer) < 0)
        .map((older) => ({
          newer,
          pair: [memories.view(older), memories.view(newer)] satisfies [Memory, Memory],
        })),
    );
    return found.toSorted((a, b) => byRank(b.newer, a.newer)).map(({ pair }) => pair);
  }

  /** Messages alone are not worth a commit: a reader finds as quickly that they hold no memory. */
  async #canRest(checkpoint: Checkpoint): Promise<boolean> {
    const { text, head, parts, isForeign, needsScrub } = checkpoint;
    const isSound = !isForeign && this.#set.soundParts(checkpoint).length === parts.length;
    if (!isSound || needsScrub || (text !== undefined && text !== this.#restingAt)) return false;
    const tail = { after: parts.at(-1)?.through ?? 0, through: head.seq };
    return !(await holdsArchived(this.#log, this.#stream, head, tail));
  }

  /** One at a time, so that the register stands still while a question breathes. */
  #ask<T>(question: (register: Register) => Promise<T>): Promise<{ answer: T; head: Head }> {
    return this.#inTurn(async () => {
      const { register, head } = await this.#loader.snapshot();
      return { answer: await question(register), head };
    });
  }

  /** What `itemsOf` makes of each memory as the ledger has it, at the head that proposed it. */
  async #read<Item>(
    entries: readonly Entry[],
    head: Head,
    now: number,
    itemsOf: (memories: Memories, member: SavedMemory) => Item[],
  ): Promise<Item[]> {
    const items: Item[] = [];
    for (const chunk of chunksOf(entries, MEMORIES_PER_VIEW)) {
      const view = await LogView.open(this.#log, this.#stream, { through: head.seq });
      const events = await view.at(chunk.map(({ seq }) => seq));
      const found = await view.ask((ledger) => {
        const memories = new Memories(ledger, now);
        return events.flatMap((event) =>
          isLive(event, "memory.saved") ? itemsOf(memories, event) : [],
        );
      });
      items.push(...found);
      if (this.#pace.isDueAfter(chunk.length * VIEWING_COST)) await this.#pace.breathe();
    }
    return items;
  }
}
