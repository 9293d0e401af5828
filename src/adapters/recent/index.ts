import type { RecentDatabase } from "../../domain/ports/recent.ts";

/** The PGlite database beside the IndexedDB store of this name. Loads nothing until it is opened. */
export const recentDatabase = (name: string): RecentDatabase => ({
  open: async (options) => (await import("./connection.ts")).connect(name, options),
});
