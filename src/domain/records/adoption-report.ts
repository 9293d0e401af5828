import type { Flaw } from "../chain-check.ts";

/** What an adoption did, in rows. */
export interface Adopted {
  /** Found in the tables alone, and now in the log. */
  added: number;
  changed: number;
  /** Gone from the tables, and now erased from the log. */
  deleted: number;
  /** Where both sides had written. The version that lost is archived, renumbered or kept as history. */
  clashes: number;
  /** Put back as the log has them. */
  restored: number;
  /** Rows that cannot be adopted, and are left as they are. */
  problems: Flaw[];
}

export const nothingAdopted = (): Adopted => ({
  added: 0,
  changed: 0,
  deleted: 0,
  clashes: 0,
  restored: 0,
  problems: [],
});
