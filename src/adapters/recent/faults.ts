import { AnnalsError, messageOf } from "../../domain/errors.ts";
import type { Remedy } from "../../domain/ports/recent-database.ts";

export const brokenDatabase = (what: string, remedy: Remedy): AnnalsError =>
  new AnnalsError(
    "store_unavailable",
    `The database of recent events failed (${what}). Memories are not affected. Try again, or reload the page.`,
    { details: { remedy } },
  );

/** Our own statements are sound, so one that fails means that the files are not. */
export function explain(cause: unknown): AnnalsError {
  if (cause instanceof AnnalsError) return cause;
  if (cause instanceof Error && cause.name === "QuotaExceededError") {
    const message = "The browser has no room for the database of recent events. Free some space.";
    return new AnnalsError("store_full", message);
  }
  return brokenDatabase(messageOf(cause), "rebuild");
}
