import type { ModelFiles } from "../files/model-files.ts";
import type { TaskName } from "../tasks/requests.ts";

/** What a loaded model does. Inputs and outputs must survive a structured clone. */
export type Task<Input, Output> = (input: Input, signal: AbortSignal) => Promise<Output>;

/** Which model a process is to load, and what for. */
export interface Assignment {
  readonly task: TaskName;
  readonly files: ModelFiles;
}

export type LoadTask<Input, Output> = (assignment: Assignment) => Promise<Task<Input, Output>>;

/** `load` comes first, and once. */
export type ToModel<Input> =
  | ({ type: "load" } & Assignment)
  | { type: "run"; id: number; input: Input }
  | { type: "cancel"; id: number };

export type FromModel<Output> =
  | { type: "done"; id: number; output: Output }
  | { type: "failed"; id: number; reason: string }
  | { type: "unusable"; reason: string };
