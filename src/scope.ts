import { deciding } from "./actors/transaction.ts";
import { type Context, contextFor } from "./context.ts";
import { forgetConversation, forgetMemory } from "./domain/commands/forget.ts";
import { forgetMessage, type Forgotten } from "./domain/commands/forget.ts";
import { remember } from "./domain/commands/remember.ts";
import { correct, reinstate, resolve } from "./domain/commands/revise.ts";
import { type Conversation } from "./domain/conversation.ts";
import type { Egress } from "./domain/egress.ts";
import { rethrow } from "./domain/errors.ts";
import type { ScopeKeys } from "./domain/keys.ts";
import type { Outcome } from "./domain/learning/outcome.ts";
import type { Profile } from "./domain/learning/profile.ts";
import { checkMetadata, checkSize } from "./domain/limits.ts";
import type { Memory } from "./domain/memory.ts";
import type { ImportSource } from "./domain/ports/importer.ts";
import { noteScreen } from "./domain/screens.ts";
import { isoOf } from "./domain/time.ts";
import type { ImportReport } from "./importing/report.ts";
import { checked, INPUTS, Name, Text } from "./inputs.ts";
import { awaitOutcome, type Jobs, refreshProfile, reportJobs } from "./jobs.ts";
import { retryJobs, summariseNow } from "./jobs.ts";
import { type Observed, observeIn } from "./observing.ts";
import type { ContextOptions, CorrectOptions, ExportOptions, ImportOptions } from "./options.ts";
import type { ObserveInput, RecallOptions, RememberOptions, ScreenInput } from "./options.ts";
import type { Timeline, TimelineOptions } from "./projections/archive/index.ts";
import { type ActivityEntry, readActivity } from "./projections/browse/activity.ts";
import type { Page, Paging } from "./projections/browse/page.ts";
import type {
  ConversationInfo,
  Entity,
  EventsOptions,
  ListOptions,
} from "./projections/browse/reader.ts";
import {
  type Difference,
  difference,
  type Point,
  type State,
} from "./projections/browse/replay.ts";
import type { Recalled } from "./projections/recall/recall.ts";
import type { Coverage } from "./projections/scope-projections.ts";
import { ScopeAccess, type ScopeHost } from "./scope-access.ts";
import { statementOf } from "./statements.ts";
import { type LogEvent, logEventOf } from "./subscriptions.ts";
import { exportOf, importInto } from "./transfers.ts";

const DEFAULT_HITS = 10;

/** The memory of one person, or of whatever its keys name. Nothing crosses between scopes. */
export class Scope {
  readonly keys: ScopeKeys;
  readonly #access: ScopeAccess;

  /** @internal Use `annals.scope(keys)`. */
  constructor(host: ScopeHost, keys: ScopeKeys) {
    this.keys = Object.freeze({ ...keys });
    this.#access = new ScopeAccess(host, this.keys);
  }

  /**
   * Keeps the messages of a conversation. Sending a whole transcript again adds only what is new.
   *
   * @example
   * await ana.observe({ conversation: "c1", messages: [{ role: "user", content: "I moved to Bergen." }] });
   */
  async observe(input: ObserveInput): Promise<Observed> {
    return observeIn(this.#access, checked(INPUTS.observe, input, "input"));
  }

  /**
   * Saves one statement.
   *
   * @example
   * await ana.remember("Works at Norrvik", { validFrom: "2019", entities: ["Norrvik"] });
   */
  async remember(text: string, options: RememberOptions = {}): Promise<Memory> {
    const { sources, ...details } = checked(INPUTS.remember, options, "options");
    return this.#access.write(remember(statementOf(this.#access, text, details), sources));
  }

  /**
   * Retires a memory for good, in favour of a new one.
   *
   * @example
   * await ana.correct(id, "Lives in Tromsø", { as: "update", validFrom: "2026-03" });
   */
  async correct(id: string, text: string, options: CorrectOptions = {}): Promise<Memory> {
    const correction = statementOf(this.#access, text, checked(INPUTS.correct, options, "options"));
    return this.#access.write(correct(checked(Name, id, "id"), correction));
  }

  /** Makes a retired memory current again, as a new version. */
  async reinstate(id: string): Promise<Memory> {
    return this.#access.write(reinstate(checked(Name, id, "id")));
  }

  /** Settles a contradiction: both sides are retired in favour of a new version of the kept one. */
  async resolve(keepId: string, overId: string): Promise<Memory> {
    return this.#access.write(
      resolve(checked(Name, keepId, "keepId"), checked(Name, overId, "overId")),
    );
  }

  /** Open contradictions, newest first, each with its older side first. */
  async conflicts(): Promise<[Memory, Memory][]> {
    return this.#access.browse((archive, now) => archive.conflicts(now));
  }

  /** With `latest`, follows corrections and updates to the newest version. */
  async get(id: string, options: { latest?: boolean } = {}): Promise<Memory | undefined> {
    const { latest = false } = checked(INPUTS.get, options, "options");
    return this.#access.readTrusted((reader) => reader.get(checked(Name, id, "id"), latest));
  }

  /** A memory's versions, oldest first. Empty once it is forgotten. */
  async history(id: string): Promise<Memory[]> {
    return this.#access.readTrusted((reader) => reader.history(checked(Name, id, "id")));
  }

  /** Memories, newest first. */
  async list(options: ListOptions = {}): Promise<Page<Memory>> {
    const listing = checked(INPUTS.list, options, "options");
    checkMetadata(listing.filter?.metadata, this.#access.host.limits);
    return this.#access.browse((archive, now) => archive.list(listing, now));
  }

  /**
   * What is or was true, newest first by when it happened or began, with a count for each month.
   *
   * @example
   * const { items } = await ana.timeline({ asOf: "2024-06" });
   */
  async timeline(options: TimelineOptions = {}): Promise<Timeline> {
    const span = checked(INPUTS.timeline, options, "options");
    checkMetadata(span.filter?.metadata, this.#access.host.limits);
    return this.#access.browse((archive, now) => archive.timeline(span, now));
  }

  /** What was written and what the jobs made of it, newest first. */
  async activity(options: Paging = {}): Promise<Page<ActivityEntry>> {
    const { store, recent } = this.#access.host.runtime.services;
    const paging = checked(INPUTS.paging, options, "options");
    return readActivity(store.log, this.#access.stream, recent, paging).catch(rethrow);
  }

  /** What has left the device: each call to a remote model or server, newest first. */
  async egress(options: Paging = {}): Promise<Page<Egress>> {
    return this.#access.read((reader) => reader.egress(checked(INPUTS.paging, options, "options")));
  }

  /** Conversations, most recently added first. */
  async conversations(options: Paging = {}): Promise<Page<ConversationInfo>> {
    return this.#access.read((reader) =>
      reader.conversations(checked(INPUTS.paging, options, "options")),
    );
  }

  /** One conversation, with its messages. */
  async conversation(id: string): Promise<Conversation | undefined> {
    return this.#access.read((reader) => reader.conversation(checked(Name, id, "id")));
  }

  /** The scope's log, oldest first. */
  async events(options: EventsOptions = {}): Promise<Page<LogEvent>> {
    const page = await this.#access.read((reader) =>
      reader.events(checked(INPUTS.events, options, "options")),
    );
    return { ...page, items: page.items.map((event) => logEventOf(this.keys, event)) };
  }

  /**
   * The scope as it stood just after an event, or at a time. It changes nothing.
   *
   * @example
   * const { memories } = await ana.replay({ at: "2025-06" });
   */
  async replay(point: Point = {}): Promise<State> {
    return this.#access.read((reader) => reader.replay(checked(INPUTS.point, point, "point")));
  }

  /** What changed between two points. The second is the present unless given. */
  async diff(from: Point, to: Point = {}): Promise<Difference> {
    return difference(
      await this.replay(checked(INPUTS.point, from, "from")),
      await this.replay(to),
    );
  }

  /**
   * Finds memories and passages by their words and their meaning. Quote a phrase to demand it.
   *
   * @example
   * const { hits } = await ana.recall("where does she live?", { only: "memories", limit: 3 });
   */
  async recall(query: string, options: RecallOptions = {}): Promise<Recalled> {
    const { limit = DEFAULT_HITS, ...conditions } = checked(INPUTS.recall, options, "options");
    return this.#access.search({ ...conditions, limit, query: checked(Text, query, "query") });
  }

  /**
   * What bears on a turn of a chat, as text for a prompt, within a budget of tokens.
   *
   * @example
   * const { text } = await ana.context("Where should I go running?", { maxTokens: 500 });
   */
  async context(query: string, options: ContextOptions = {}): Promise<Context> {
    const settings = checked(INPUTS.context, options, "options");
    return contextFor(this.#access, checked(Text, query, "query"), settings).catch(rethrow);
  }

  /** A short account of the user, for every turn. `refresh` chooses its lines afresh first. */
  async profile(options: { refresh?: boolean } = {}): Promise<Profile> {
    const { refresh } = checked(INPUTS.profile, options, "options");
    if (refresh) await refreshProfile(this.#access);
    return this.#access.readTrusted((reader) => reader.profile());
  }

  /** Summarises a conversation as it stands now. That also happens by itself, as it grows. */
  async summarise(conversation: string): Promise<string | undefined> {
    return summariseNow(this.#access, checked(Name, conversation, "conversation"));
  }

  /** The people and things that current memories mention, most mentioned first. */
  async entities(): Promise<Entity[]> {
    return this.#access.browse((archive, now) => archive.entities(now));
  }

  /** Records what is on screen, never its contents. Memories show it among their `screens`. */
  async noteScreen(screen: ScreenInput): Promise<void> {
    const { at = isoOf(this.#access.now), ...place } = checked(INPUTS.screen, screen, "screen");
    checkSize("The note", JSON.stringify(place), this.#access.host.limits, "memoryBytes");
    return this.#access.write(noteScreen({ ...place, at }));
  }

  /**
   * Waits for the jobs of these messages, and says what came of them. An id that several
   * conversations share means its latest message, unless `conversation` is given.
   *
   * @example
   * const { saved, retired } = await ana.outcome((await ana.observe(turn)).messageIds);
   */
  async outcome(
    messageIds: readonly string[],
    options: { conversation?: string } = {},
  ): Promise<Outcome> {
    const { conversation } = checked(INPUTS.outcome, options, "options");
    return awaitOutcome(
      this.#access,
      checked(INPUTS.messageIds, messageIds, "messageIds"),
      conversation,
    );
  }

  /** The jobs that are waiting, and those that failed. */
  async jobs(): Promise<Jobs> {
    return reportJobs(this.#access);
  }

  /** Runs the failed jobs again, and resolves when they have ended. */
  async retry(): Promise<Jobs> {
    await retryJobs(this.#access);
    return this.jobs();
  }

  /** As the engine's `idle`, for this scope alone. */
  async idle(): Promise<void> {
    await this.#access.host.runtime.catchUp(this.#access.stream);
  }

  /** How much of the scope can be recalled by words, and by meaning. */
  async coverage(): Promise<Coverage> {
    return this.#access.coverage();
  }

  /**
   * Erases a memory with its copies and earlier versions. Its source messages are no longer
   * recalled; with `sources`, they are erased too. Resolves once the text is gone from the store.
   */
  async forget(id: string, options: { sources?: boolean } = {}): Promise<Forgotten> {
    const { sources = false } = checked(INPUTS.forget, options, "options");
    return this.#access.erase(deciding(forgetMemory(checked(Name, id, "id"), sources, this.keys)));
  }

  /** Erases a message, and the memories that came from it. */
  async forgetMessage(conversation: string, id: string): Promise<Forgotten> {
    const decider = forgetMessage(
      checked(Name, conversation, "conversation"),
      checked(Name, id, "id"),
    );
    return this.#access.erase(deciding(decider));
  }

  /** Erases a conversation, and the memories that came from it. */
  async forgetConversation(id: string): Promise<Forgotten> {
    return this.#access.erase(deciding(forgetConversation(checked(Name, id, "id"))));
  }

  /** Erases everything in the scope, its keys included. */
  async forgetAll(): Promise<Forgotten> {
    return this.#access.eraseEvery();
  }

  /** Erases every note of what was on screen. */
  async forgetScreens(): Promise<void> {
    await this.#access.eraseEvery("screen.noted");
  }

  /**
   * Reads exports from Claude, ChatGPT, mem0, the MCP memory server or Annals, or a list of facts.
   * Repeating it, also after a cancel, adds what is new.
   *
   * @example
   * const { messages, problems } = await ana.import(["claude-export.zip"]);
   */
  async import(
    sources: readonly ImportSource[],
    options: ImportOptions = {},
  ): Promise<ImportReport> {
    this.#access.assertPersonal();
    const files = checked(INPUTS.sources, sources, "sources");
    return importInto(this.#access, this.keys, files, checked(INPUTS.import, options, "options"));
  }

  /**
   * The whole scope, as UTF-8 bytes.
   *
   * @example
   * await writeFile("ana.jsonl", ana.export());
   */
  export(options: ExportOptions = {}): ReadableStream<Uint8Array> {
    const { format = "jsonl" } = checked(INPUTS.export, options, "options");
    this.#access.assertPersonal();
    return exportOf(this.#access, this.keys, format);
  }
}
