/** What the public API takes. Unknown options are refused, so a privacy flag is never ignored. */
import type { AiSdkModel } from "./adapters/models/ai-sdk.ts";
import type { RestoreProgress } from "./backups.ts";
import type { Attachment, Metadata, Role } from "./domain/events.ts";
import type { Filter } from "./domain/filter.ts";
import type { ScopeKeys } from "./domain/keys.ts";
import type { Limits } from "./domain/limits.ts";
import type { Clock } from "./domain/ports/clock.ts";
import type { DownloadProgress, Embedder } from "./domain/ports/embedder.ts";
import type { Extractor, Judge, Model, Summariser } from "./domain/ports/learning.ts";
import type { Reranker } from "./domain/ports/reranker.ts";
import type { Store } from "./domain/ports/store.ts";
import type { ImportProgress } from "./importing/report.ts";
import type { Paging } from "./projections/browse/page.ts";

/** Lets a caller pass `undefined` for an option, whatever their compiler's settings. */
type Optional<T> = { readonly [K in keyof T]?: T[K] | undefined };

export type OpenOptions = Optional<{
  /**
   * A folder; a `postgres://`, `pglite://` or `redis://` address; `"idb://name"` in a browser;
   * `":memory:"`; or an adapter. The default is the user's data directory, or `"idb://annals"`.
   */
  store: string | Store;
  /** A model's name or folder, your own embedder, or `false` to recall by words alone. */
  embedder: false | string | Embedder;
  /** Reorders the best hits: `true` for the default model, a model's name or folder, or your own. */
  reranker: boolean | string | Reranker;
  /** Follows the one download of an on-device model. */
  onDownload: (progress: DownloadProgress) => void;
  /** A language model for the three steps below. Without one, they run on the device. */
  model: Model | AiSdkModel;
  /** Finds the facts in what the user says. */
  extractor: false | Extractor;
  /** Checks each new memory against similar ones. */
  judge: false | Judge;
  /** Keeps the profile, and summarises conversations. */
  summariser: false | Summariser;
  /** Whether "forget that…" erases. The default is true. */
  spokenErasure: boolean;
  /** In a browser, how many of the newest events the SQL database holds. The default is 5,000. */
  recentEvents: number;
  /** `false` leaves what other nodes and earlier runs did not finish to them, or to `idle()`. */
  sweep: boolean;
  /** Told at open of each server setting that could lose data. The default is `console.warn`. Throw to refuse. */
  onRisk: (risk: string) => void;
  clock: Clock;
  limits: Optional<Limits>;
}>;

export type MessageInput = {
  readonly role: Role;
  readonly content: string;
} & Optional<{
  /** With an id, a message sent again is recognised, and one with new content is an edit. */
  id: string;
  author: string;
  at: string;
  attachments: readonly Attachment[];
}>;

export type ObserveInput = {
  readonly conversation: string;
  readonly messages: readonly MessageInput[];
} & Optional<{
  title: string;
  /** An IANA name, such as `Europe/Oslo`. */
  timeZone: string;
  metadata: Metadata;
  /** `false` keeps the messages and learns nothing from them. */
  learn: boolean;
}>;

interface Labels {
  /** Your own id for the memory, which makes the call safe to repeat. */
  id: string;
  kind: string;
  author: string;
  saidAt: string;
  entities: readonly string[];
  metadata: Metadata;
}

export type RememberOptions = Optional<
  Labels & {
    occurredAt: string;
    validFrom: string;
    /** Includes its whole period: `"2024"` holds until that year ends. */
    validTo: string;
    /** Messages, observed already, that it came from. */
    sources: readonly { readonly conversation: string; readonly messageId: string }[];
  }
>;

/** A correction keeps the old memory's labels and dates, unless given others; `null` clears a date. */
export type CorrectOptions = Optional<
  Labels & {
    /** `correction`: the old memory was wrong. `update`: it was true, and then changed. */
    as: "correction" | "update";
    occurredAt: string | null;
    validFrom: string | null;
    validTo: string | null;
  }
>;

export type RecallOptions = Optional<{
  /** The default is 10. */
  limit: number;
  only: "memories" | "passages";
  /** What was true at this time, as it is known now. */
  asOf: string;
  /** What the store believed at this time, wrong or not. */
  knownAt: string;
  filter: Filter;
}>;

export type ContextOptions = Optional<{
  /** The default is 1,000. */
  maxTokens: number;
  /** Your model's tokenizer. The default is an estimate that errs high. */
  countTokens: (text: string) => number;
  filter: Filter;
  /** The conversation that is in the prompt already. */
  excludeConversation: string;
  /** Where the text is about to be sent. The call is then listed by `egress()`. */
  destination: string;
}>;

export type ImportOptions = Optional<{
  onProgress: (progress: ImportProgress) => void;
  signal: AbortSignal;
  /** Brings back what was imported and then forgotten, unless it is in an Annals export. */
  reviveForgotten: boolean;
  /** Whose records to take from an export of several users: a mem0 `user_id` or a Claude account's uuid. */
  sourceUser: string;
}>;

export type ExportOptions = Optional<{
  /** `jsonl`, the default, can be imported again. `markdown` is for reading. */
  format: "jsonl" | "markdown";
}>;

export type ScopesOptions = Paging & Optional<{ match: ScopeKeys }>;

export type ScreenInput = { readonly app: string } & Optional<{
  title: string;
  /** Kept without its query, fragment or password. */
  url: string;
  /** The default is now. */
  at: string;
}>;

export type AuditOptions = Optional<{
  scope: ScopeKeys;
  /** From an earlier audit of this store. */
  head: string;
}>;

export type BackupOptions = { readonly passphrase: string } & Optional<{
  /** The default is every scope. */
  scope: ScopeKeys;
  /** How slow a passphrase is to guess: scrypt's log N, from 10 to 20. The default is 18. */
  workFactor: number;
}>;

export type RestoreOptions = { readonly passphrase: string } & Optional<{
  onProgress: (progress: RestoreProgress) => void;
  signal: AbortSignal;
  /** `false` leaves indexing and pending jobs to the background. */
  wait: boolean;
}>;

export type RepairOptions = RestoreOptions &
  Optional<{
    /** Goes ahead even if some events are in neither the store nor the backup. */
    acceptLoss: boolean;
  }>;

export type LogFileOptions = Optional<{
  /** For a backup. */
  passphrase: string;
}>;
