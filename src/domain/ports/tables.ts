/**
 * The rows behind the SQL tables. A row is keyed by the `seq` of its event, and holds what the fold
 * worked out. The text stays in the event's body, the one place that erasure must reach.
 */
export interface TableRows {
  readonly memories: readonly MemoryRow[];
  readonly links: readonly LinkRow[];
  readonly conversations: readonly SubjectRow[];
  readonly messages: readonly SubjectRow[];
  readonly receipts: readonly ReceiptRow[];
}

export interface TableChanges extends TableRows {
  /** Events whose rows go, before the rest are written. */
  readonly clear: readonly number[];
}

export interface MemoryRow {
  readonly seq: number;
  readonly recordedAt: string;
  readonly eventId: string;
  readonly usesHostId: boolean;
  readonly retiredAs: string | undefined;
  readonly supersededBySeq: number | undefined;
  readonly validFrom: string | undefined;
  readonly validTo: string | undefined;
  /** When a stated `validTo` passes. */
  readonly endsAt: string | undefined;
}

export interface LinkRow {
  /** The newer memory's. */
  readonly seq: number;
  readonly olderSeq: number;
  readonly kind: string;
}

/** The latest revision of a conversation's description, or of a message. */
interface SubjectRow {
  readonly seq: number;
  readonly role?: string | undefined;
}

/** That a write happened. It outlives erasure, as the envelope does. */
export interface ReceiptRow {
  readonly seq: number;
  readonly eventId: string;
  readonly type: string;
  readonly origin: string;
  readonly at: string;
  readonly erased: boolean;
}
