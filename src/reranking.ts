import type { Reranker } from "./domain/ports/reranker.ts";
import type { OpenOptions } from "./options.ts";
import type { Platform } from "./platform.ts";
import { CheckedReranker } from "./projections/recall/reranker.ts";

/** Enough to load a model from disk, and not to download one. */
const LOAD_WAIT_MS = 4000;
/** Enough to hear that the last attempt failed. */
const EARLY_LOAD_WAIT_MS = 20;

/** The reranker that the option names, and how to close it if it is the engine's own. */
export function openReranker(
  platform: Platform,
  choice: true | string | Reranker,
  onDownload: OpenOptions["onDownload"],
): { reranker: CheckedReranker; close?: () => Promise<void> } {
  if (typeof choice === "object") return { reranker: new CheckedReranker(choice) };
  const own = platform.reranker(choice === true ? undefined : choice, onDownload);
  const loadWaitMs = platform.answersEarly ? EARLY_LOAD_WAIT_MS : LOAD_WAIT_MS;
  return { reranker: new CheckedReranker(own, loadWaitMs), close: () => own.close() };
}
