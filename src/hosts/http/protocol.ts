/**
 * What the handler and its clients agree on. Every call is a POST with a bearer token: the engine's
 * to `/v1/CALL`, and a scope's to `/v1/scope/CALL` with the scope's keys in a field named `scope`.
 * The tables name the other fields, which are the library's arguments, in order.
 */
import type { Annals, ErrorCode, Scope, ScopeKeys } from "../../index.ts";

export interface Call {
  readonly fields: readonly string[];
  /**
   * - `json`: JSON in, and `{ result }` out.
   * - `download`: JSON in, and bytes out. A failure midway breaks the connection.
   * - `upload`: a form in, with the JSON as `request` and each file as `file`. `Step` lines out.
   */
  readonly style: "json" | "download" | "upload";
}

const json = (...fields: string[]): Call => ({ style: "json", fields });
const download: Call = { style: "download", fields: ["options"] };
/** The library's first argument is the uploaded bytes, never a field: a string would be a path. */
const upload: Call = { style: "upload", fields: ["options"] };

export const SCOPE_CALLS = {
  activity: json("options"),
  conflicts: json(),
  context: json("query", "options"),
  conversation: json("id"),
  conversations: json("options"),
  correct: json("id", "text", "options"),
  coverage: json(),
  diff: json("from", "to"),
  egress: json("options"),
  entities: json(),
  events: json("options"),
  export: download,
  forget: json("id", "options"),
  forgetAll: json(),
  forgetConversation: json("id"),
  forgetMessage: json("conversation", "id"),
  forgetScreens: json(),
  get: json("id", "options"),
  history: json("id"),
  idle: json(),
  import: upload,
  jobs: json(),
  list: json("options"),
  noteScreen: json("screen"),
  observe: json("input"),
  outcome: json("messageIds", "options"),
  profile: json("options"),
  recall: json("query", "options"),
  reinstate: json("id"),
  remember: json("text", "options"),
  replay: json("point"),
  resolve: json("keepId", "overId"),
  retry: json(),
  summarise: json("conversation"),
  timeline: json("options"),
} satisfies { [Name in keyof Scope]?: Call };

export const ENGINE_CALLS = {
  audit: json("options"),
  backup: download,
  forgetScopes: json("match"),
  idle: json(),
  log: download,
  rebuild: json(),
  restore: upload,
  scopes: json("options"),
  status: json(),
} satisfies { [Name in keyof Annals]?: Call };

export const scopePath = (name: string): string => `/v1/scope/${name}`;
export const enginePath = (name: string): string => `/v1/${name}`;

/** Answers with `Change` lines for as long as it is read. */
export const SUBSCRIBE_PATH = enginePath("subscribe");

/** The one address that is a GET, and takes no token. */
export const OPENAPI_PATH = "/openapi.json";

export interface WireError {
  readonly code: ErrorCode | "unauthorized" | "forbidden" | "rate_limited";
  readonly message: string;
  readonly details: Readonly<Record<string, unknown>>;
}

/** Any number of `progress` lines, then one of the others. */
export type Step = { progress: unknown } | { result: unknown } | { error: WireError };

/** One or more events of a type. It carries no text: read the scope to see what changed. */
export interface Change {
  readonly scope: ScopeKeys;
  readonly type: string;
}

/** Stands for changes that went untold: before a subscription began, or while its reader lagged. */
export const ANY_CHANGE: Change = { scope: {}, type: "unknown" };
