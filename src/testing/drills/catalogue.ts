/** Imports nothing, so that the drills can be listed without loading the engine. */
export const DRILLS = [
  { name: "kill-writes", description: "SIGKILL among saves, corrections and erasures" },
  { name: "kill-import", description: "SIGKILL part of the way through an import" },
  { name: "kill-indexing", description: "SIGKILL while the indexes are being rebuilt" },
  {
    name: "kill-erasure",
    description: "SIGKILL after an erasure is logged, before its scrub ends",
  },
  {
    name: "kill-migration",
    description: "SIGKILL while the schema or lost tables are being created",
  },
  { name: "kill-restore", description: "SIGKILL while another device's backup is being merged" },
  { name: "kill-records", description: "SIGKILL as a package's records are being consolidated" },
  { name: "lost-projections", description: "every index and table is deleted" },
  { name: "corrupt-projections", description: "indexes and table rows are overwritten" },
  { name: "damaged-log", description: "an event is altered, found by an audit, and repaired" },
  { name: "full-disk", description: "the database runs out of room, and then gets some" },
  { name: "two-writers", description: "two processes write at once, and race to correct a memory" },
  { name: "changed-embedder", description: "the store is opened with another embedder" },
  { name: "lost-device", description: "the store is deleted, and restored from a backup" },
] as const;

export type DrillName = (typeof DRILLS)[number]["name"];
