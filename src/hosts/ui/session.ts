/** What the page asks for first. Scope values are private, so they take the token too. */
import type { ScopeKeys } from "../../index.ts";

export const SESSION_PATH = "/session";

export interface UiSession {
  /** Absent when the person is to choose. */
  readonly scope?: ScopeKeys | undefined;
}
