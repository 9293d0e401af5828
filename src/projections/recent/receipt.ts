import { decodeDespiteDamage, envelopeAlone, type StoredEvent } from "../../domain/codec.ts";
import type { Receipt } from "../../domain/ports/recent.ts";

/** From the envelope alone, so a body is neither parsed nor checked. */
export function receiptFor(stored: StoredEvent): Receipt {
  const { seq, id, type, origin, at, job, outcome, links, digest } =
    envelopeAlone(stored) ?? decodeDespiteDamage(stored);
  const erased = digest !== undefined && stored.body === null;
  return { seq, eventId: id, type, origin, at, erased, job, outcome, link: links?.[0]?.kind };
}
