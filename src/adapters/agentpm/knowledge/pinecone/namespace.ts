/** The requests about one version of one package. */
import type { Index, PineconeRecord } from "@pinecone-database/pinecone";
import { chunksOf } from "../../../../domain/values.ts";
import { batchesOf } from "../external/batches.ts";
import {
  ABSENT,
  ALTERED,
  countProblem,
  type Edition,
  type Entry,
  isOf,
  stampProblem,
} from "../external/edition.ts";
import { bytesOf, entryOf, namespaceOf, recordsOf, rowOf } from "./records.ts";

/** Under Pinecone's 2 MB, to leave room for the rest of the request. */
const UPSERT = { maxItems: 1000, maxBytes: 1_900_000 };
const IDS_PER_DELETE = 1000;
/** They go in the URL. */
const IDS_PER_FETCH = 100;
const FETCHES_AT_ONCE = 4;

export class Namespace {
  readonly #index: Index;
  readonly #edition: Edition;
  readonly #name: string;

  constructor(index: Index, edition: Edition) {
    this.#name = namespaceOf(edition);
    this.#index = index.namespace(this.#name);
    this.#edition = edition;
  }

  async count(): Promise<number> {
    const { namespaces } = await this.#index.describeIndexStats();
    return namespaces?.[this.#name]?.recordCount ?? 0;
  }

  /** Reads every record back: a count alone would pass a load that stopped while replacing another. */
  async problem(): Promise<string | undefined> {
    const edition = this.#edition;
    const held = await this.count();
    if (held === 0 && edition.count > 0) return ABSENT;
    const ids = Array.from({ length: edition.count }, (_, row) => `${row}`);
    if (held !== edition.count) return countProblem(edition, held);
    for await (const record of this.#fetch(ids)) {
      if (!record) return "lacks one of its chunks";
      const problem = stampProblem(edition, record.metadata ?? {});
      if (problem) return problem;
      if (!isOf(edition, entryOf(record))) return ALTERED;
    }
    return undefined;
  }

  /** The records are fetched apart, because a query's answer may not pass 4 MB. */
  async nearest(query: Float32Array, topK: number): Promise<Entry[]> {
    const { matches } = await this.#index.query({ vector: [...query], topK });
    const entries = [];
    for await (const record of this.#fetch(matches.map(({ id }) => id)))
      if (record) entries.push(entryOf(record));
    return entries;
  }

  async upsert(entries: Iterable<Entry>, signal: AbortSignal): Promise<void> {
    for (const records of batchesOf(recordsOf(this.#edition, entries), bytesOf, UPSERT)) {
      signal.throwIfAborted();
      await this.#index.upsert({ records });
    }
  }

  /** Removes each record that is no row of the edition. */
  async prune(): Promise<void> {
    const stale: string[] = [];
    let paginationToken: string | undefined;
    do {
      const page = await this.#index.listPaginated(paginationToken ? { paginationToken } : {});
      for (const { id } of page.vectors ?? [])
        if (id && !(rowOf(id) < this.#edition.count)) stale.push(id);
      paginationToken = page.pagination?.next;
    } while (paginationToken);
    for (const ids of chunksOf(stale, IDS_PER_DELETE)) await this.#index.deleteMany({ ids });
  }

  async *#fetch(all: readonly string[]): AsyncGenerator<PineconeRecord | undefined> {
    for (const round of chunksOf([...chunksOf(all, IDS_PER_FETCH)], FETCHES_AT_ONCE)) {
      const fetched = round.map(async (ids) => {
        const { records } = await this.#index.fetch({ ids });
        return ids.map((id) => (records[id]?.id === id ? records[id] : undefined));
      });
      yield* (await Promise.all(fetched)).flat();
    }
  }
}
