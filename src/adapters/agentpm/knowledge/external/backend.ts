/** A vector database that holds copies of packages. Only `load` writes to it. */
import { AnnalsError } from "../../../../domain/errors.ts";
import { knowledgeError } from "../errors.ts";
import type { Edition, Entry } from "./edition.ts";

export interface Nearest {
  /** How many chunks it now holds of the package. */
  readonly held: number;
  /** What it chose them by. */
  readonly metric: "cosine" | "dotproduct";
  readonly entries: readonly Entry[];
}

/** Rejects only with an `AnnalsError`, which holds no password or key. */
export interface Backend {
  readonly name: string;
  /** The most that `nearest` can be asked for. */
  readonly maxNearest: number;
  /** Checks every row. Completes "The backend …", unless it holds the edition whole and no more. */
  problemWith(edition: Edition): Promise<string | undefined>;
  nearest(edition: Edition, query: Float32Array, count: number): Promise<Nearest>;
  /** Replaces what it holds of that version. Resolves to false if that was the edition already. */
  load(edition: Edition, entries: () => Iterable<Entry>, signal: AbortSignal): Promise<boolean>;
  close(): Promise<void>;
}

export const notLoaded = ({ name }: Backend, { stamp }: Edition, problem: string): AnnalsError =>
  knowledgeError(
    "knowledge_unavailable",
    `${stamp.package} ${stamp.version} is unavailable: ${name} ${problem}. Run \`annals knowledge load ${stamp.package}\` with the same --store.`,
  );

export const backendFailed = (message: string, retryable: boolean): AnnalsError =>
  new AnnalsError("store_unavailable", message, {
    details: { wireCode: "knowledge_runtime_failed", retryable },
  });
