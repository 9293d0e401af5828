import { AnnalsError, type ErrorCode, toAnnalsError } from "../../domain/errors.ts";

/** What `npm run generate` makes of a worker's entry point: the module `<entry>.generated.js`. */
export interface PackedWorker {
  readonly script: string;
  /** Binary files by name, gzipped and in base64. Only the worker unpacks them. */
  readonly assets: Readonly<Record<string, string>>;
}

/** The agreement between a page and one kind of worker. All of it must survive a structured clone. */
export interface Contract {
  /** What the worker is told each time that it starts. */
  readonly setup: unknown;
  /** What the worker may say unasked. */
  readonly notice: unknown;
  /** Each call, as a function from its one input to its output. */
  readonly calls: object;
}

export type InputOf<Call> = Call extends (input: infer Input) => unknown ? Input : never;
export type OutputOf<Call> = Call extends (input: never) => infer Output ? Awaited<Output> : never;

/** `open` comes first, and once. */
export type ToWorker =
  | { type: "open"; setup: unknown; assets: PackedWorker["assets"] }
  | { type: "call"; id: number; name: PropertyKey; input: unknown }
  | { type: "cancel"; id: number };

export type FromWorker =
  | { type: "notice"; notice: unknown }
  | { type: "done"; id: number; output: unknown }
  | { type: "failed"; id: number; failure: Failure }
  | { type: "unusable"; failure: Failure };

/** A structured clone of an error keeps neither its class nor its code. */
export interface Failure {
  readonly code?: ErrorCode;
  readonly message: string;
  readonly details: AnnalsError["details"];
}

export function failureOf(cause: unknown): Failure {
  const { code, message, details } = toAnnalsError(cause);
  return cause instanceof AnnalsError ? { code, message, details } : { message, details };
}
