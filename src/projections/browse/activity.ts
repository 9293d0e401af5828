import { decodeDespiteDamage, type StoredEvent } from "../../domain/codec.ts";
import { BODIES, type Event, type EventType, isErased, isLive } from "../../domain/events.ts";
import type { Receipt, Recent } from "../../domain/ports/recent.ts";
import type { LogReader } from "../../domain/ports/store.ts";
import { truncated } from "../../domain/text.ts";
import { chunksOf, defined } from "../../domain/values.ts";
import { PAGE } from "../log-view.ts";
import { receiptFor } from "../recent/receipt.ts";
import { DEFAULT_PAGE_SIZE, type Page, type Paging, seqOfCursor } from "./page.ts";

const MAX_TEXT_LENGTH = 200;
/** A body can be megabytes long, and a look-up cannot be limited by length. */
const BODIES_PER_LOOK_UP = 32;

/** One thing that happened in a scope. */
export interface ActivityEntry {
  seq: number;
  at: string;
  /** The event's type, such as `memory.saved` or `job.failed`. */
  type: string;
  origin: string;
  erased: boolean;
  /** The kind of job that finished or failed, and how a finished one came out. */
  job?: string;
  outcome?: string;
  /** The kind of link that it made. */
  link?: string;
  /** The start of what it says: a memory, a message, a title, a summary or a reason. */
  text?: string;
  memoryId?: string;
}

/** Newest first. The recent window lists what it can, and text always comes from the log. */
export async function readActivity(
  log: LogReader,
  stream: string,
  recent: Recent | undefined,
  { limit = DEFAULT_PAGE_SIZE, cursor }: Paging,
): Promise<Page<ActivityEntry>> {
  const start = Math.min(seqOfCursor(cursor) ?? Infinity, (await log.head(stream))?.seq ?? 0);
  const items: ActivityEntry[] = [];

  const receipts = (await recent?.receipts(stream, start, limit)) ?? [];
  for (const batch of chunksOf(receipts, BODIES_PER_LOOK_UP)) {
    const seqs = batch.filter(mayHaveBody).map(({ seq }) => seq);
    const stored = new Map((await log.lookUp(stream, { seqs })).map((each) => [each.seq, each]));
    items.push(...batch.map((receipt) => entryOf(receipt, stored.get(receipt.seq))));
  }

  const next = () => (items.at(-1)?.seq ?? start + 1) - 1;
  while (items.length < limit && next() > 0) {
    const size = Math.min(limit - items.length, PAGE.limit);
    const page = await log.read(stream, {
      ...PAGE,
      limit: size,
      through: next(),
      newestFirst: true,
    });
    if (page.length === 0) return { items };
    items.push(...page.map((stored) => entryOf(receiptFor(stored), stored)));
  }
  return next() > 0 ? { items, cursor: String(next()) } : { items };
}

const mayHaveBody = ({ type, erased }: Receipt): boolean =>
  !erased && BODIES[type as EventType] !== null;

function entryOf(receipt: Receipt, stored?: StoredEvent): ActivityEntry {
  const { eventId: _, ...entry } = receipt;
  if (!stored) return defined(entry);
  const event = decodeDespiteDamage(stored);
  const text = textOf(event);
  return defined({
    ...entry,
    erased: isErased(event),
    text: text && shortened(text),
    memoryId: isLive(event, "memory.saved") ? (event.body.hostId ?? event.id) : undefined,
  });
}

function textOf(event: Event): string | undefined {
  if (isLive(event, "message.observed")) return event.body.content;
  if (isLive(event, "memory.saved")) return event.body.text;
  if (isLive(event, "conversation.summarised")) return event.body.text;
  if (isLive(event, "profile.written")) return event.body.text;
  if (isLive(event, "conversation.described")) return event.body.title;
  if (isLive(event, "screen.noted")) return event.body.title ?? event.body.app;
  if (isLive(event, "text.sent")) return event.body.destination;
  if (isLive(event, "memory.linked") || isLive(event, "job.failed")) return event.body.reason;
  return undefined;
}

const shortened = (text: string): string => truncated(text, MAX_TEXT_LENGTH);
