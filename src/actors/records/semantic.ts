import { AnnalsError, messageOf } from "../../domain/errors.ts";
import { type ScopeKeys, streamOf } from "../../domain/keys.ts";
import type { Clock } from "../../domain/ports/clock.ts";
import type { EmbeddingProvider, EmbeddingSpace } from "../../domain/ports/knowledge-runtime.ts";
import type { ReadResult, WireRecord, WriteResult } from "../../domain/ports/memory-runtime.ts";
import type { StoredVector, VectorShelf } from "../../domain/ports/record-tables.ts";
import type { Store } from "../../domain/ports/store.ts";
import { canonical, contentHash, hashOf, timestampOf } from "../../domain/records/encodings.ts";
import { keysOf, latestRecord, recordAlias } from "../../domain/records/record.ts";
import { defined } from "../../domain/values.ts";
import { LogView } from "../../projections/log-view.ts";
import { Records } from "../../projections/records/index.ts";
import { putVector, type VectorPlace, vectorsIn } from "../../projections/records/vectors.ts";
import { Refusals } from "./semantic-refusals.ts";
import { cosine, Embedding } from "./semantic-embedding.ts";

/** Keeps a vector for each record of the spaces that are read by meaning. */
export interface Semantic {
  /** Never rejects: a record without a vector gets one when it is next read. */
  embed(records: readonly WireRecord[]): Promise<Omit<WriteResult, "record" | "record_id">>;
  /** Takes the records of one space and scope, and gives them best first, ties as they came. */
  rank(records: readonly WireRecord[], query: string): Promise<ReadResult>;
}

export interface SemanticOptions {
  readonly store: Store;
  readonly provider: EmbeddingProvider;
  readonly space: EmbeddingSpace;
  readonly clock: Pick<Clock, "now">;
}

const MAX_EMBEDDED_PER_READ = 32;
const MAX_ATTEMPTS = 3;

export function semanticOver(options: SemanticOptions): Semantic {
  const { provider, space, clock } = options;
  const vectors = new Vectors(options);
  const refusals = new Refusals();

  /** Makes what vectors it can. A record that the provider refuses takes no other's turn. */
  async function catchUp(missing: readonly WireRecord[], embedding: Embedding, query: string) {
    const made = new Map<WireRecord, Float32Array>();
    for (const { record, wasRefused } of refusals.inTurn(missing)) {
      if (made.size === MAX_EMBEDDED_PER_READ) break;
      try {
        const values = await vectors.make(record, embedding);
        if (values) made.set(record, values);
      } catch (error) {
        if (!(error instanceof AnnalsError && error.code === "embedder_unavailable")) throw error;
        refusals.note(record);
        // It took the query before, so it is down if it no longer does.
        if (wasRefused || !(await embedding.of(query).catch(() => undefined))) break;
      }
    }
    return made;
  }

  return {
    async embed(records) {
      const embedding = new Embedding(provider, space, clock);
      let failure: string | undefined;
      try {
        for (const record of records) await vectors.make(record, embedding);
      } catch (cause) {
        // A provider that is down would keep the write waiting once more for each of the rest.
        failure = messageOf(cause);
      }
      return defined({ ...embedding.work, semantic_embedding_error: failure });
    },

    async rank(records, query) {
      const embedding = new Embedding(provider, space, clock);
      const found = await vectors.of(records);
      const target = records.length > 0 ? await embedding.of(query) : undefined;
      const missing = records.filter((record) => !found.has(record));
      const made = await catchUp(missing, embedding, query);
      const scored = records.flatMap((record) => {
        const values = found.get(record) ?? made.get(record);
        return values && target ? [{ record, score: cosine(values, target) }] : [];
      });
      return {
        records: scored.toSorted((a, b) => b.score - a.score).map(({ record }) => record),
        ...embedding.work,
        vectors_materialized: made.size,
        vectors_pending: missing.length - made.size,
      };
    },
  };
}

/** In the store's table if it has one, and otherwise in blobs. */
class Vectors {
  readonly #options: SemanticOptions;
  readonly #name: string;

  constructor(options: SemanticOptions) {
    this.#options = options;
    this.#name = JSON.stringify([options.space.provider, options.space.model]);
  }

  /** Those that are not stale. */
  async of(records: readonly WireRecord[]): Promise<Map<WireRecord, Float32Array>> {
    const { store, space } = this.#options;
    const found = new Map<WireRecord, Float32Array>();
    const [first] = records;
    if (!first) return found;
    const stored = await (store.recordTables?.vectors(this.#shelfOf(first)) ??
      vectorsIn(
        store,
        this.#placeOf(first),
        records.map(({ id }) => id),
      ));
    const byId = new Map(stored.map((vector) => [vector.id, vector]));
    for (const record of records) {
      const vector = byId.get(record.id);
      if (vector?.values.length !== space.dimensions) continue;
      if (vector.values.every(Number.isFinite) && (await this.#isFresh(vector, record)))
        found.set(record, vector.values);
    }
    return found;
  }

  /** Nothing, if the record was changed, archived or deleted meanwhile. */
  async make(record: WireRecord, embedding: Embedding): Promise<Float32Array | undefined> {
    const { store, clock } = this.#options;
    const before = await this.#inLog(record);
    if (!before) return undefined;
    const { content } = before.body;
    const vector = {
      id: record.id,
      contentHash: hashOf(content),
      values: await embedding.of(content),
    };

    // One that cannot be kept, as under a row that another program changed, still serves this read.
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const checkpoint = await new Records(store, streamOfRecord(record)).checkpoint();
      if ((await this.#inLog(record))?.body.content !== content) return undefined;
      const when = { content, at: timestampOf(clock.now().getTime()) };
      const isKept = await (store.recordTables?.putVector(this.#shelfOf(record), vector, when) ??
        putVector(store, this.#placeOf(record), vector, checkpoint));
      if (isKept) break;
    }
    return vector.values;
  }

  /** The Harness hashes its own text, which may spell a number otherwise than JavaScript does. */
  async #isFresh({ contentHash: hash }: StoredVector, record: WireRecord): Promise<boolean> {
    if (hash === contentHash(record.content)) return true;
    const event = await this.#inLog(record);
    return event !== undefined && hash === hashOf(event.body.content);
  }

  /** The record's latest version, if that is unarchived and has the same content. */
  async #inLog(record: WireRecord) {
    const view = await LogView.open(this.#options.store.log, streamOfRecord(record));
    const alias = recordAlias(record.space, record.id);
    const event = await view.ask((ledger) => latestRecord(ledger, alias));
    if (!event || event.body.archivedAt) return undefined;
    const content = JSON.parse(event.body.content) as WireRecord["content"];
    return canonical(content) === canonical(record.content) ? event : undefined;
  }

  #placeOf(record: WireRecord): VectorPlace {
    return { stream: streamOfRecord(record), space: record.space, embedding: this.#name };
  }

  #shelfOf({ package: name, package_version, scope_hash, space }: WireRecord): VectorShelf {
    return { package: name, package_version, scope_hash, space, embedding: this.#options.space };
  }
}

const streamOfRecord = (record: WireRecord): string =>
  streamOf(keysOf({ ...record, scope: JSON.parse(record.scope_json) as ScopeKeys }));
