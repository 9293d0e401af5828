import type { Runtime } from "./actors/runtime.ts";
import { type Command, deciding } from "./actors/transaction.ts";
import type { Decider } from "./domain/commands/decision.ts";
import { ForgetAll, type Forgotten } from "./domain/commands/forget.ts";
import { AnnalsError, rethrow } from "./domain/errors.ts";
import type { EventType } from "./domain/events.ts";
import { emptyHead } from "./domain/head.ts";
import { holdsRecords, type ScopeKeys, streamOf } from "./domain/keys.ts";
import { checkMetadata, type Limits } from "./domain/limits.ts";
import type { EventLog } from "./domain/ports/store.ts";
import { typeTag } from "./domain/tags.ts";
import type { Platform } from "./platform.ts";
import type { Archive } from "./projections/archive/index.ts";
import { assertTrusted } from "./projections/audit/quarantine.ts";
import { ScopeReader } from "./projections/browse/reader.ts";
import { Pace } from "./projections/pace.ts";
import { recall, type Recalled, type Search } from "./projections/recall/recall.ts";
import type { Coverage, ScopeProjections } from "./projections/scope-projections.ts";

/** What a scope needs of its engine. */
export interface ScopeHost {
  readonly runtime: Runtime;
  readonly limits: Limits;
  readonly platform: Platform;
  /** Aborted when the engine closes. */
  readonly closing: AbortSignal;
}

/** How a scope's methods reach its writer, its log and its indexes. */
export class ScopeAccess {
  readonly host: ScopeHost;
  readonly stream: string;
  readonly #keys: ScopeKeys;

  constructor(host: ScopeHost, keys: ScopeKeys) {
    this.host = host;
    this.stream = streamOf(keys);
    this.#keys = keys;
    host.runtime.expect(this.stream);
  }

  get now(): number {
    return this.host.runtime.services.clock.now().getTime();
  }

  /** A package's scope can be read, replayed and forgotten here. The rest must keep its contract. */
  assertPersonal(): void {
    if (!holdsRecords(this.stream)) return;
    throw new AnnalsError(
      "invalid_input",
      "This scope holds the records of an AgentPM package. Write and export them through annals/agentpm.",
    );
  }

  write<Reply>(decider: Decider<Reply>): Promise<Reply> {
    this.assertPersonal();
    const { runtime } = this.host;
    const { lexical } = runtime.projections(this.stream);
    return runtime.submit(this.stream, this.#keys, (transaction) => {
      lexical.keepFindable(transaction.view.head.seq);
      return deciding(decider)(transaction);
    });
  }

  async erase(command: Command<Forgotten>): Promise<Forgotten> {
    const log = this.#log;
    const forgotten = await this.host.runtime.submit(this.stream, this.#keys, command, {
      scrubs: true,
    });
    // With nothing erased there was no scrub, and a restore that was killed may have staged text.
    if (forgotten.memories + forgotten.messages === 0)
      await log.discard(this.stream).then(() => log.purge());
    return forgotten;
  }

  /** Every event, or every event of one type. */
  eraseEvery(type?: EventType): Promise<Forgotten> {
    return this.erase(async ({ view, events, circumstances }) => {
      const everything = new ForgetAll();
      for await (const page of view.scan({ tag: type && typeTag(type) })) {
        for (const event of page) everything.see(event);
      }
      for (const event of events) if (!type || event.type === type) everything.see(event);
      return everything.decide(circumstances);
    });
  }

  read<T>(read: (reader: ScopeReader) => Promise<T>): Promise<T> {
    return read(new ScopeReader(this.#log, this.stream, this.now)).catch(rethrow);
  }

  /** For reads that say which memories are current. */
  async readTrusted<T>(read: (reader: ScopeReader) => Promise<T>): Promise<T> {
    await assertTrusted(this.host.runtime.services.store, this.stream);
    return this.read(read);
  }

  async browse<T>(read: (archive: Archive, now: number) => Promise<T>): Promise<T> {
    const { runtime } = this.host;
    await assertTrusted(runtime.services.store, this.stream);
    return read(runtime.projections(this.stream).archive, this.now).catch(rethrow);
  }

  async search(search: Omit<Search, "now" | "isHurried" | "pace">): Promise<Recalled> {
    await assertTrusted(this.host.runtime.services.store, this.stream);
    checkMetadata(search.filter?.metadata, this.host.limits);
    const { now } = this;
    const { isHurried, services } = this.host.runtime;
    const pace = services.answersEarly ? new Pace(services.breathe) : undefined;
    return this.#covered((projections) =>
      recall(this.#log, this.stream, projections, { ...search, now, isHurried, pace }),
    );
  }

  async coverage(): Promise<Coverage> {
    const { coverage } = await this.#covered(async (projections) => {
      const words = await projections.lexical.indexed();
      const head = (await this.#log.head(this.stream)) ?? emptyHead(this.stream);
      return { coverage: await projections.coverage(head, words) };
    });
    return coverage;
  }

  get #log(): EventLog {
    return this.host.runtime.services.store.log;
  }

  /** Reads through the indexes, and wakes their projectors if they turn out to be behind. */
  async #covered<T extends { coverage: Coverage }>(
    read: (projections: ScopeProjections) => Promise<T>,
  ): Promise<T> {
    const { runtime } = this.host;
    const projections = runtime.projections(this.stream);
    const result = await read(projections).catch(rethrow);
    const { lexical, semantic } = result.coverage;
    runtime.noteRead(
      this.stream,
      !lexical.complete || (!!projections.vectors && !semantic.complete),
    );
    return result;
  }
}
