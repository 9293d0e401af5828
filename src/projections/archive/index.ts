import type { Filter } from "../../domain/filter.ts";
import { emptyHead, type Head } from "../../domain/head.ts";
import type { Memory } from "../../domain/memory.ts";
import type { Store } from "../../domain/ports/store.ts";
import type { Page, Paging } from "../browse/page.ts";
import { type Entity, type ListOptions, ScopeReader } from "../browse/reader.ts";
import type { Projection } from "../checkpoint.ts";

export { lexicalFormat as archiveFormat } from "../lexical/segment.ts";

export const ARCHIVE = "archive";

export interface TimelineOptions extends Paging {
  readonly asOf?: string | undefined;
  readonly until?: string | undefined;
  readonly filter?: Filter | undefined;
}

export interface Timeline extends Page<Memory> {
  months: { month: string; memories: number }[];
}

export class Archive implements Projection {
  readonly name = ARCHIVE;
  readonly #store: Store;
  readonly #stream: string;

  constructor(store: Store, stream: string, _breathe: () => Promise<void>) {
    this.#store = store;
    this.#stream = stream;
  }

  async step(_signal: AbortSignal): Promise<Head | undefined> {
    return (await this.#store.log.head(this.#stream)) ?? emptyHead(this.#stream);
  }

  entities(now: number): Promise<Entity[]> {
    return this.#reader(now).entities();
  }

  list(options: ListOptions, now: number): Promise<Page<Memory>> {
    return this.#reader(now).list(options);
  }

  async timeline({ filter, limit, cursor }: TimelineOptions, now: number): Promise<Timeline> {
    return { ...(await this.list({ filter, limit, cursor }, now)), months: [] };
  }

  conflicts(now: number): Promise<[Memory, Memory][]> {
    return this.#reader(now).conflicts();
  }

  #reader(now: number): ScopeReader {
    return new ScopeReader(this.#store.log, this.#stream, now);
  }
}
