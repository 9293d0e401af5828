import { AnnalsError } from "../errors.ts";
import type { ReceiptRow } from "./tables.ts";

export type { RecentDatabase } from "./recent-database.ts";

export type SqlValue = string | number | boolean | null;

export type SqlRow = Record<string, unknown>;

export const MAX_SQL_ROWS = 100_000;

export const tooManyRows = (): AnnalsError =>
  new AnnalsError("too_large", `The query gives over ${MAX_SQL_ROWS} rows. Add a LIMIT.`);

export const refusedQuery = (reason: string, details: Record<string, unknown> = {}): AnnalsError =>
  new AnnalsError(
    "invalid_input",
    `The query was refused: ${reason}. Give one SELECT statement, with $1, $2… for its parameters.`,
    { details },
  );

export interface RecentStatus {
  /** `elsewhere`: another tab runs it, and this one asks that tab. */
  state: "loading" | "ready" | "elsewhere" | "failed";
  /** How many of the store's newest events it holds at most. */
  maxEvents: number;
  reason?: string;
}

export interface Receipt extends ReceiptRow {
  readonly job?: string | undefined;
  readonly outcome?: string | undefined;
  /** The kind of the first link that the event made. */
  readonly link?: string | undefined;
}

/** How near a query is to each event of a stretch, by the event's nearest passage. */
export interface Nearness {
  readonly after: number;
  readonly through: number;
  readonly rows: readonly { seq: number; passage: number; cosine: number }[];
}

/**
 * A bounded database of a store's newest events. It comes up after the engine does, and holds
 * nothing that the log and the indexes do not, so a reader that it cannot serve at once reads those.
 */
export interface Recent {
  /** Read-only. Waits for the database, and for it to catch up with the log. */
  sql(query: string, parameters: readonly SqlValue[]): Promise<SqlRow[]>;
  /** Newest first, from `through` down, with none missing. Empty if it cannot serve them at once. */
  receipts(stream: string, through: number, limit: number): Promise<Receipt[]>;
  nearness(stream: string, space: string, query: Float32Array): Promise<Nearness | undefined>;
  /** Resolves once it holds nothing of what was erased from the stream. */
  scrub(stream: string): Promise<void>;
  /** Throws away what it holds, to fill it again from the log. */
  rebuild(): Promise<void>;
  status(): RecentStatus;
  close(): Promise<void>;
}
