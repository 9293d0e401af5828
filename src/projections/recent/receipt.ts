import { decodeDespiteDamage, envelopeAlone, type StoredEvent } from "../../domain/codec.ts";
import { AnnalsError } from "../../domain/errors.ts";
import type { Receipt } from "../../domain/ports/recent.ts";
import type { LogReader } from "../../domain/ports/store.ts";
import type { Stretch } from "../checkpoint.ts";

/** Small enough to decode on a page's main thread without a pause that shows. */
export const SMALL_PAGE = { limit: 256, maxLength: 256 * 2 ** 10 } as const;

/** From the envelope alone, so a body is neither parsed nor checked. */
export function receiptFor(stored: StoredEvent): Receipt {
  const { seq, id, type, origin, at, job, outcome, links, digest } =
    envelopeAlone(stored) ?? decodeDespiteDamage(stored);
  const erased = digest !== undefined && stored.body === null;
  return { seq, eventId: id, type, origin, at, erased, job, outcome, link: links?.[0]?.kind };
}

/** One page from the end of a stretch, newest first: at least one, and none skipped. */
export async function readReceipts(
  log: LogReader,
  stream: string,
  { after, through }: Stretch,
): Promise<Receipt[]> {
  const page = await log.read(stream, { after, through, ...SMALL_PAGE, newestFirst: true });
  if (page.at(-1)?.seq === through - page.length + 1) return page.map(receiptFor);
  throw new AnnalsError(
    "store_damaged",
    `A scope lacks an event at or before ${through}. Run audit() to find it.`,
  );
}
