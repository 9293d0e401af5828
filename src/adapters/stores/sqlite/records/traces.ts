/**
 * Rows of AgentPM's tables hold their text and move between pages, which can leave copies in a
 * page's unused middle. Other programs also free pages without zeroing them. Only writing the whole
 * file again reaches both.
 */
import type { Database } from "../database.ts";

/** Up to this size a file is written again after any deletion, so that cost has a ceiling. */
const SMALL_FILE_BYTES = 2 ** 20;

type Cause = "forgotten" | "deleted";

/** Counted, so that one noted by another process during a vacuum is not taken for done. */
export function noteTraces(database: Database, cause: Cause): void {
  if (cause === "deleted" && sizeOf(database) > SMALL_FILE_BYTES) return;
  database.exec(`INSERT INTO annals_meta VALUES ('traces_noted', '1')
    ON CONFLICT (key) DO UPDATE SET value = value + 1`);
}

export function removeTraces(database: Database): void {
  const countOf = (key: string) =>
    Number(database.column("SELECT value FROM annals_meta WHERE key = ?", key)[0] ?? 0);
  const noted = countOf("traces_noted");
  if (noted <= countOf("traces_removed")) return;
  // The copy holds only what is kept, and a large one may not fit in memory.
  if (sizeOf(database) > 64 * SMALL_FILE_BYTES) database.exec("PRAGMA temp_store = FILE");
  try {
    database.exec("VACUUM");
  } finally {
    database.exec("PRAGMA temp_store = MEMORY");
  }
  database.run("INSERT OR REPLACE INTO annals_meta VALUES ('traces_removed', ?)", `${noted}`);
}

const sizeOf = (database: Database): number =>
  database.column<number>(
    "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
  )[0]!;
