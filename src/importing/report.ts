import type { Forgotten } from "../domain/commands/forget.ts";
import type { ImportProblem } from "../domain/ports/importer.ts";

export interface ImportReport {
  /** What was added. */
  conversations: number;
  messages: number;
  memories: number;
  /** Messages and memories that were there already. */
  unchanged: number;
  /** Messages and memories left out because they had been forgotten. */
  forgotten: number;
  /** Conversations with no text. */
  empty: number;
  /** Messages on branches that were edited or retried away. */
  offBranch: number;
  /** What an Annals export had forgotten, and this scope still held. */
  erased: Forgotten;
  /** Files and categories that are not imported. */
  skipped: string[];
  problems: ImportProblem[];
}

export interface ImportProgress {
  /** While it is `checking`, nothing has been written and the sources may yet be refused. */
  readonly stage: "checking" | "writing";
  readonly bytes: number;
  /** Unknown for a stream. */
  readonly totalBytes?: number;
  readonly conversations: number;
  readonly messages: number;
  readonly memories: number;
}

export const emptyReport = (): ImportReport => ({
  conversations: 0,
  messages: 0,
  memories: 0,
  unchanged: 0,
  forgotten: 0,
  empty: 0,
  offBranch: 0,
  erased: { memories: 0, messages: 0 },
  skipped: [],
  problems: [],
});
