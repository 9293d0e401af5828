import type { Runtime } from "./actors/runtime.ts";
import { type Command, deciding } from "./actors/transaction.ts";
import type { Decider } from "./domain/commands/decision.ts";
import { ForgetAll, forgetConversation, forgetMemory } from "./domain/commands/forget.ts";
import { forgetMessage, type Forgotten } from "./domain/commands/forget.ts";
import { observe } from "./domain/commands/observe.ts";
import { remember } from "./domain/commands/remember.ts";
import { correct, reinstate, resolve } from "./domain/commands/revise.ts";
import { type Conversation, searchableText } from "./domain/conversation.ts";
import { rethrow } from "./domain/errors.ts";
import { emptyHead } from "./domain/head.ts";
import { type ScopeKeys, streamOf } from "./domain/keys.ts";
import { checkMetadata, checkSize, copyOfMetadata, type Limits } from "./domain/limits.ts";
import type { Memory } from "./domain/memory.ts";
import type { Importer, ImportSource } from "./domain/ports/importer.ts";
import type { Store } from "./domain/ports/store.ts";
import type { ImportReport } from "./importing/report.ts";
import { runImport } from "./importing/run.ts";
import { checked, INPUTS, Name, Text } from "./inputs.ts";
import type { ContextOptions, CorrectOptions, ExportOptions, ImportOptions } from "./options.ts";
import type { ObserveInput, RecallOptions, RememberOptions } from "./options.ts";
import { exportLog } from "./projections/browse/export-log.ts";
import { exportMarkdown } from "./projections/browse/export-markdown.ts";
import type { Page, Paging } from "./projections/browse/page.ts";
import {
  type ConversationInfo,
  type ListOptions,
  ScopeReader,
} from "./projections/browse/reader.ts";
import { composeContext } from "./projections/recall/context.ts";
import { recall, type Recalled, type Search } from "./projections/recall/recall.ts";
import type { Coverage, ScopeProjections } from "./projections/scope-projections.ts";
import { type LogEvent, logEventOf } from "./subscriptions.ts";
import { streamOfText } from "./text-stream.ts";

export interface Observed {
  /** One for each message given, in order. */
  messageIds: string[];
  /** New messages, and edits. */
  added: number;
  /** Messages that were known already, or had been forgotten. */
  unchanged: number;
}

export interface Context extends Recalled {
  /** Ready for a prompt, or empty if nothing bears on the query. */
  text: string;
}

/** What a scope needs of its engine. */
export interface ScopeHost {
  readonly runtime: Runtime;
  readonly limits: Limits;
  readonly importer: Importer;
  /** Aborted when the engine closes. */
  readonly closing: AbortSignal;
}

const DEFAULT_HITS = 10;
const DEFAULT_CONTEXT_TOKENS = 1000;
/** About the least that a line of context takes, which bounds how many hits could fit. */
const TOKENS_PER_HIT = 25;
const MAX_CONTEXT_HITS = 200;

/** The memory of one person, or of whatever its keys name. Nothing crosses between scopes. */
export class Scope {
  readonly keys: ScopeKeys;
  readonly #host: ScopeHost;
  readonly #stream: string;

  /** @internal Use `annals.scope(keys)`. */
  constructor(host: ScopeHost, keys: ScopeKeys) {
    this.keys = Object.freeze({ ...keys });
    this.#host = host;
    this.#stream = streamOf(keys);
  }

  /**
   * Keeps the messages of a conversation. Sending a whole transcript again adds only what is new.
   *
   * @example
   * await ana.observe({ conversation: "c1", messages: [{ role: "user", content: "I moved to Bergen." }] });
   */
  async observe(input: ObserveInput): Promise<Observed> {
    const observation = checked(INPUTS.observe, input, "input");
    const metadata = copyOfMetadata(observation.metadata, this.#host.limits);
    checkSize("The title", observation.title ?? "", this.#host.limits, "metadataBytes");
    for (const [index, message] of observation.messages.entries()) {
      checkSize(`messages[${index}]`, searchableText(message), this.#host.limits, "messageBytes");
    }
    const { messageIds, added, unchanged } = await this.#write(
      observe({ ...observation, metadata }, { origin: "host" }),
    );
    return { messageIds, added, unchanged };
  }

  /**
   * Saves one statement.
   *
   * @example
   * await ana.remember("Works at Norrvik", { validFrom: "2019", entities: ["Norrvik"] });
   */
  async remember(text: string, options: RememberOptions = {}): Promise<Memory> {
    const { sources, ...details } = checked(INPUTS.remember, options, "options");
    return this.#write(remember(this.#statement(text, details), sources));
  }

  /**
   * Retires a memory for good, in favour of a new one.
   *
   * @example
   * await ana.correct(id, "Lives in Tromsø", { as: "update", validFrom: "2026-03" });
   */
  async correct(id: string, text: string, options: CorrectOptions = {}): Promise<Memory> {
    const correction = this.#statement(text, checked(INPUTS.correct, options, "options"));
    return this.#write(correct(checked(Name, id, "id"), correction));
  }

  /** Makes a retired memory current again, as a new version. */
  async reinstate(id: string): Promise<Memory> {
    return this.#write(reinstate(checked(Name, id, "id")));
  }

  /** Settles a contradiction: both sides are retired in favour of a new version of the kept one. */
  async resolve(keepId: string, overId: string): Promise<Memory> {
    return this.#write(resolve(checked(Name, keepId, "keepId"), checked(Name, overId, "overId")));
  }

  /** Open contradictions, newest first, each with its older side first. */
  async conflicts(): Promise<[Memory, Memory][]> {
    return this.#read((reader) => reader.conflicts());
  }

  /** With `latest`, follows corrections and updates to the newest version. */
  async get(id: string, options: { latest?: boolean } = {}): Promise<Memory | undefined> {
    const { latest = false } = checked(INPUTS.get, options, "options");
    return this.#read((reader) => reader.get(checked(Name, id, "id"), latest));
  }

  /** A memory's versions, oldest first. Empty once it is forgotten. */
  async history(id: string): Promise<Memory[]> {
    return this.#read((reader) => reader.history(checked(Name, id, "id")));
  }

  /** Memories, newest first. */
  async list(options: ListOptions = {}): Promise<Page<Memory>> {
    const listing = checked(INPUTS.list, options, "options");
    checkMetadata(listing.filter?.metadata, this.#host.limits);
    return this.#read((reader) => reader.list(listing));
  }

  /** Conversations, most recently added first. */
  async conversations(options: Paging = {}): Promise<Page<ConversationInfo>> {
    return this.#read((reader) => reader.conversations(checked(INPUTS.paging, options, "options")));
  }

  /** One conversation, with its messages. */
  async conversation(id: string): Promise<Conversation | undefined> {
    return this.#read((reader) => reader.conversation(checked(Name, id, "id")));
  }

  /** The scope's log, oldest first. */
  async events(options: Paging = {}): Promise<Page<LogEvent>> {
    const page = await this.#read((reader) =>
      reader.events(checked(INPUTS.paging, options, "options")),
    );
    return { ...page, items: page.items.map((event) => logEventOf(this.keys, event)) };
  }

  /**
   * Finds memories and passages by their words and their meaning. Quote a phrase to demand it.
   *
   * @example
   * const { hits } = await ana.recall("where does she live?", { only: "memories", limit: 3 });
   */
  async recall(query: string, options: RecallOptions = {}): Promise<Recalled> {
    const { limit = DEFAULT_HITS, ...conditions } = checked(INPUTS.recall, options, "options");
    return this.#search({ ...conditions, limit, query: checked(Text, query, "query") });
  }

  /**
   * What bears on a turn of a chat, as text for a prompt, within a budget of tokens.
   *
   * @example
   * const { text } = await ana.context("Where should I go running?", { maxTokens: 500 });
   */
  async context(query: string, options: ContextOptions = {}): Promise<Context> {
    const {
      maxTokens = DEFAULT_CONTEXT_TOKENS,
      countTokens,
      ...conditions
    } = checked(INPUTS.context, options, "options");
    const limit = Math.min(DEFAULT_HITS + Math.ceil(maxTokens / TOKENS_PER_HIT), MAX_CONTEXT_HITS);
    const turn = { ...conditions, limit, query: checked(Text, query, "query"), isTurn: true };
    const { hits, coverage } = await this.#search(turn);
    return { ...(await composeContext(hits, maxTokens, countTokens)), coverage };
  }

  /** How much of the scope can be recalled by words, and by meaning. */
  async coverage(): Promise<Coverage> {
    return this.#covered(async (projections, { log }) => {
      const words = await projections.lexical.indexed();
      const head = (await log.head(this.#stream)) ?? emptyHead(this.#stream);
      return { coverage: await projections.coverage(head, words) };
    }).then(({ coverage }) => coverage);
  }

  /**
   * Erases a memory with its copies and earlier versions. Its source messages are no longer
   * recalled; with `sources`, they are erased too. Resolves once the text is gone from the store.
   */
  async forget(id: string, options: { sources?: boolean } = {}): Promise<Forgotten> {
    const { sources = false } = checked(INPUTS.forget, options, "options");
    return this.#erase(deciding(forgetMemory(checked(Name, id, "id"), sources)));
  }

  /** Erases a message, and the memories that came from it. */
  async forgetMessage(conversation: string, id: string): Promise<Forgotten> {
    const decider = forgetMessage(
      checked(Name, conversation, "conversation"),
      checked(Name, id, "id"),
    );
    return this.#erase(deciding(decider));
  }

  /** Erases a conversation, and the memories that came from it. */
  async forgetConversation(id: string): Promise<Forgotten> {
    return this.#erase(deciding(forgetConversation(checked(Name, id, "id"))));
  }

  /** Erases everything in the scope, its keys included. */
  async forgetAll(): Promise<Forgotten> {
    return this.#erase(async ({ view, events, circumstances }) => {
      const everything = new ForgetAll();
      for await (const page of view.scan()) for (const event of page) everything.see(event);
      for (const event of events) everything.see(event);
      return everything.decide(circumstances);
    });
  }

  /**
   * Reads exports from Claude or from Annals. Repeating it, also after a cancel, adds what is new.
   *
   * @example
   * const { messages, problems } = await ana.import(["claude-export.zip"]);
   */
  async import(
    sources: readonly ImportSource[],
    options: ImportOptions = {},
  ): Promise<ImportReport> {
    const { runtime } = this.#host;
    return runImport(
      checked(INPUTS.sources, sources, "sources"),
      checked(INPUTS.import, options, "options"),
      {
        ...this.#host,
        breathe: runtime.services.breathe,
        submit: (command, how) => runtime.submit(this.#stream, this.keys, command, how),
      },
    );
  }

  /**
   * The whole scope, as UTF-8 bytes.
   *
   * @example
   * await writeFile("ana.jsonl", ana.export());
   */
  export(options: ExportOptions = {}): ReadableStream<Uint8Array> {
    const { format = "jsonl" } = checked(INPUTS.export, options, "options");
    const { store, clock } = this.#host.runtime.services;
    const now = clock.now();
    return streamOfText(
      format === "jsonl"
        ? exportLog(store.log, this.#stream, this.keys, now.toISOString())
        : exportMarkdown(
            new ScopeReader(store.log, this.#stream, now.getTime()),
            this.keys,
            now.toISOString(),
          ),
    );
  }

  #statement<Details extends Pick<RememberOptions, "metadata">>(given: string, details: Details) {
    const text = checked(Text, given, "text");
    checkSize("The memory", text, this.#host.limits, "memoryBytes");
    return { ...details, text, metadata: copyOfMetadata(details.metadata, this.#host.limits) };
  }

  #write<Reply>(decider: Decider<Reply>): Promise<Reply> {
    const { runtime } = this.#host;
    const { lexical } = runtime.projections(this.#stream);
    return runtime.submit(this.#stream, this.keys, (transaction) => {
      lexical.keepFindable(transaction.view.head.seq);
      return deciding(decider)(transaction);
    });
  }

  #erase(command: Command<Forgotten>): Promise<Forgotten> {
    return this.#host.runtime.submit(this.#stream, this.keys, command, { scrubs: true });
  }

  #read<T>(read: (reader: ScopeReader) => Promise<T>): Promise<T> {
    const { store, clock } = this.#host.runtime.services;
    return read(new ScopeReader(store.log, this.#stream, clock.now().getTime())).catch(rethrow);
  }

  #search(search: Omit<Search, "now">): Promise<Recalled> {
    checkMetadata(search.filter?.metadata, this.#host.limits);
    const now = this.#host.runtime.services.clock.now().getTime();
    return this.#covered((projections, { log }) =>
      recall(log, this.#stream, projections, { ...search, now }),
    );
  }

  /** Reads through the indexes, and wakes their projectors if they turn out to be behind. */
  async #covered<T extends { coverage: Coverage }>(
    read: (projections: ScopeProjections, store: Store) => Promise<T>,
  ): Promise<T> {
    const { runtime } = this.#host;
    const projections = runtime.projections(this.#stream);
    const result = await read(projections, runtime.services.store).catch(rethrow);
    const { lexical, semantic } = result.coverage;
    runtime.noteRead(
      this.#stream,
      !lexical.complete || (!!projections.vectors && !semantic.complete),
    );
    return result;
  }
}
