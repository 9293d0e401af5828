import type { ModelFiles } from "../files/model-files.ts";

/** What a loaded model does. Inputs and outputs must survive a structured clone. */
export type Task<Input, Output> = (input: Input, signal: AbortSignal) => Promise<Output>;

export type LoadTask<Input, Output> = (files: ModelFiles) => Promise<Task<Input, Output>>;

/** `load` comes first, and once. */
export type ToModel<Input> =
  | { type: "load"; files: ModelFiles }
  | { type: "run"; id: number; input: Input }
  | { type: "cancel"; id: number };

export type FromModel<Output> =
  | { type: "done"; id: number; output: Output }
  | { type: "failed"; id: number; reason: string }
  | { type: "unusable"; reason: string };
