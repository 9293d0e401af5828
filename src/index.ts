import type { Annals } from "./annals.ts";
import type { Audit } from "./auditing.ts";
import type { ByteSource } from "./domain/ports/bytes.ts";
import { platform } from "./node-platform.ts";
import { auditLogOn, openLogOn } from "./offline.ts";
import { openOn } from "./open.ts";
import type { AuditOptions, LogFileOptions, OpenOptions } from "./options.ts";

/**
 * Opens a store, creating it if need be.
 *
 * @example
 * const annals = await openAnnals({ store: "./memory" });
 * const ana = annals.scope({ user: "ana" });
 * await ana.remember("Lives in Bergen");
 * const { text } = await ana.context("Where should I go running?");
 * await annals.close();
 */
export const openAnnals = (options: OpenOptions = {}): Promise<Annals> => openOn(platform, options);

/**
 * Opens a log file or a backup in memory, to read and replay with no store. Nothing done to it is kept.
 *
 * @example
 * const annals = await openLog("annals.log.jsonl");
 * const { memories } = await annals.scope({ user: "ana" }).replay({ seq: 120 });
 */
export const openLog = (source: ByteSource, options: LogFileOptions = {}): Promise<Annals> =>
  openLogOn(platform, source, options);

/** Audits a log file or a backup, with no store. */
export const auditLog = (
  source: ByteSource,
  options: LogFileOptions & AuditOptions = {},
): Promise<Audit> => auditLogOn(platform, source, options);

export { memoryStore } from "./adapters/stores/memory.ts";
export { AnnalsError, type ErrorCode } from "./domain/errors.ts";

export type { Annals } from "./annals.ts";
export type { Audit, Problem } from "./auditing.ts";
export type { RepairReport, RestoreProgress, RestoreReport } from "./backups.ts";
export type { Context } from "./context.ts";
export type { Forgotten } from "./domain/commands/forget.ts";
export type { Conversation, Message } from "./domain/conversation.ts";
export type { Egress } from "./domain/egress.ts";
export type { Filter } from "./domain/filter.ts";
export type { ScopeKeys } from "./domain/keys.ts";
export type { Outcome } from "./domain/learning/outcome.ts";
export type { Profile } from "./domain/learning/profile.ts";
export type { Limits } from "./domain/limits.ts";
export type { Memory } from "./domain/memory.ts";
export type { ByteSource } from "./domain/ports/bytes.ts";
export type { Clock } from "./domain/ports/clock.ts";
export type { DownloadProgress, Embedder, EmbedOptions } from "./domain/ports/embedder.ts";
export type { Reranker, RerankOptions } from "./domain/ports/reranker.ts";
export type { ImportProblem, ImportSource } from "./domain/ports/importer.ts";
export type {
  Candidate,
  Claim,
  Extractor,
  Fact,
  Finding,
  ForgetRequest,
  Hearing,
  Judge,
  Model,
  ModelRequest,
  ProfileStepOptions,
  ProposedLine,
  StepOptions,
  Summariser,
  Transcript,
  Turn,
  Utterance,
  Verdict,
} from "./domain/ports/learning.ts";
export type { RecentStatus, SqlRow, SqlValue } from "./domain/ports/recent.ts";
export type { Room, Store } from "./domain/ports/store.ts";
export type { Screen } from "./domain/screens.ts";
export type { ImportProgress, ImportReport } from "./importing/report.ts";
export type { FailedJob, Jobs } from "./jobs.ts";
export type { Observed } from "./observing.ts";
export type * from "./options.ts";
export type { Timeline, TimelineOptions } from "./projections/archive/index.ts";
export type { ActivityEntry } from "./projections/browse/activity.ts";
export type { Page, Paging } from "./projections/browse/page.ts";
export type {
  ConversationInfo,
  Entity,
  EventsOptions,
  ListOptions,
} from "./projections/browse/reader.ts";
export type { Difference, Point, State } from "./projections/browse/replay.ts";
export type { Hit, MemoryHit, PassageHit } from "./projections/recall/gate.ts";
export type { Recalled } from "./projections/recall/recall.ts";
export type { Coverage, Progress } from "./projections/scope-projections.ts";
export type { Scope } from "./scope.ts";
export type { Status } from "./status.ts";
export type { LogEvent } from "./subscriptions.ts";
