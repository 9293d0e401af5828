/** What passes between a drill and its child process. */
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import type { ScopeKeys } from "../../../index.ts";
import type { Turn } from "../diary.ts";
import type { Write } from "../writes.ts";

export type Work =
  | { readonly kind: "copy"; readonly original: string }
  | { readonly kind: "open" | "rebuild" }
  | { readonly kind: "import"; readonly file: string }
  | { readonly kind: "restore"; readonly file: string; readonly passphrase: string }
  | { readonly kind: "write"; readonly writes: readonly Write[] }
  | { readonly kind: "record"; readonly turns: readonly Turn[] }
  /** Keeps in step with the child whose journal is `rival`. */
  | { readonly kind: "race"; readonly writes: readonly Write[]; readonly rival: string }
  | { readonly kind: "fill"; readonly writes: readonly Write[]; readonly sparePages: number };

/** The child dies at the commit of the `nth` transaction that runs a statement like `during`. */
export interface Kill {
  readonly during: string;
  readonly nth: number;
  readonly moment: "before" | "after";
}

export interface Task {
  readonly store: string;
  readonly now: number;
  readonly keys: ScopeKeys;
  readonly journal: string;
  readonly work: Work;
  readonly kill?: Kill;
}

export type Entry =
  | { readonly said: "acknowledged" | "dying" | "finished" }
  | { readonly said: "refused"; readonly code: string }
  | { readonly said: "failed"; readonly message: string };

/** A file and not a pipe, so that nothing is still in a buffer when the child dies. */
export const record = (journal: string, entry: Entry): void =>
  appendFileSync(journal, `${JSON.stringify(entry)}\n`);

export function entriesOf(journal: string): Entry[] {
  const lines = existsSync(journal) ? readFileSync(journal, "utf8").split("\n") : [];
  return lines.slice(0, -1).map((line) => JSON.parse(line) as Entry);
}
