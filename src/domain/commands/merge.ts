import type { Sealed } from "../codec.ts";
import { reachOfErasure, standingErasures, subjectsOf } from "../erasure.ts";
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

/** A union by event id, after which every erasure that either side knew applies to both. */
export const merge =
  (arrivals: readonly Arrival[]): Decider<Merged> =>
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
