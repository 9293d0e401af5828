import { AnnalsError } from "../../domain/errors.ts";
import type { RecentDatabase } from "../../domain/ports/recent.ts";

/** The PGlite database beside the IndexedDB store of this name. Loads nothing until it is opened. */
export const recentDatabase = (name: string): RecentDatabase => ({
  open: () => Promise.reject(new AnnalsError("unsupported", `${name} has no database.`)),
});
