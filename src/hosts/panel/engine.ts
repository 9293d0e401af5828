/** All that the panel asks of an engine. `Annals` fits it, and so does the client behind `annals ui`. */
import type { Annals, LogEvent, Scope, ScopeKeys } from "../../index.ts";

/** `import` is given `File`s. */
export type PanelScope = Pick<
  Scope,
  | "activity"
  | "conflicts"
  | "conversation"
  | "correct"
  | "coverage"
  | "entities"
  | "export"
  | "forget"
  | "forgetAll"
  | "forgetConversation"
  | "forgetMessage"
  | "get"
  | "history"
  | "import"
  | "jobs"
  | "list"
  | "profile"
  | "recall"
  | "reinstate"
  | "remember"
  | "resolve"
  | "retry"
  | "timeline"
>;

/** `restore` is given a `File`. Of a rejection, only `code` and `message` are read. */
export interface PanelEngine extends Pick<Annals, "backup" | "restore" | "scopes" | "status"> {
  scope(keys: ScopeKeys): PanelScope;
  /** An event with an empty `scope` counts as a change to every scope. */
  subscribe(listener: (event: Pick<LogEvent, "scope" | "type">) => void): () => void;
}
