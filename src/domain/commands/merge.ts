import type { Sealed } from "../codec.ts";
import { reachOfErasure, standingErasures, subjectsOf } from "../erasure.ts";
import { AnnalsError } from "../errors.ts";
import { type Event, is, isErased } from "../events.ts";
import { Erasure } from "../head.ts";
import type { Ledger } from "../ledger.ts";
import type { Decider } from "./decision.ts";
import type { Forgotten } from "./forget.ts";

/** An event from another store, verified. Its `seq` there means nothing here. */
export interface Arrival {
  readonly sealed: Sealed;
  readonly event: Event;
}

export interface Merged {
  readonly conversations: number;
  readonly messages: number;
  readonly memories: number;
  /** Messages and memories that were here already. */
  readonly unchanged: number;
  /** Messages and memories that stay out, because they were forgotten here. */
  readonly forgotten: number;
  /** What was here, and had been forgotten there. */
  readonly erased: Forgotten;
}

const held = (ledger: Ledger, { id, key }: Event): Event | undefined =>
  subjectsOf(ledger, key ?? id).find((event) => event.id === id);

/**
 * A union by event id, after which every erasure that either side knew applies to both.
 * With `erasuresCameFirst`, a missing body that none of them explains is refused.
 */
export const merge =
  (arrivals: readonly Arrival[], { erasuresCameFirst = false } = {}): Decider<Merged> =>
  (before, { head }) => {
    const fresh = [
      ...new Map(arrivals.map((arrival) => [arrival.event.id, arrival])).values(),
    ].filter(({ event }) => !held(before, event));
    const events = fresh.map(({ event }) => event);
    const isNew = new Set(events);
    const knownSubjects = new Set(
      arrivals.flatMap(({ event: { key } }) =>
        key && before.withKey(key).length > 0 ? [key] : [],
      ),
    );
    let erasedHere = new Erasure();

    return {
      events: fresh.map(({ sealed }) => sealed),
      erase(ledger) {
        const targets = [
          ...standingErasures(ledger, events),
          ...events.flatMap((event) =>
            is(event, "subjects.forgotten") ? (event.targets ?? []) : [],
          ),
        ];
        const reach = [...reachOfErasure(ledger, targets)];
        const explained = new Set(reach.map(({ id }) => id));
        const emptied =
          erasuresCameFirst && events.find((event) => isErased(event) && !explained.has(event.id));
        if (emptied) {
          throw new AnnalsError(
            "file_damaged",
            `Event ${emptied.id} in the file has lost its body, and nothing there forgets it.`,
          );
        }
        erasedHere = new Erasure(reach.filter(({ seq }) => seq <= head.seq));
        return new Erasure(reach);
      },
      reply(ledger) {
        const counts = { conversations: 0, messages: 0, memories: 0, unchanged: 0, forgotten: 0 };
        for (const { event } of arrivals) {
          if (!event.body || event.revision) continue;
          const isAdded = isNew.has(event) && !knownSubjects.has(event.key ?? "");
          const isGone = isErased(held(ledger, event) ?? event);
          if (event.type === "conversation.described" && isAdded && !isGone) counts.conversations++;
          if (event.type !== "message.observed" && event.type !== "memory.saved") continue;
          const addedAs = event.type === "memory.saved" ? "memories" : "messages";
          counts[isGone ? "forgotten" : isAdded ? addedAs : "unchanged"]++;
        }
        return { ...counts, erased: erasedHere.counts };
      },
    };
  };
