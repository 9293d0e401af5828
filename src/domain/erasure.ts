/**
 * Erasure is a standing rule, worked out from envelopes alone. It reaches:
 *
 * - what was named, and whatever shares its key;
 * - its duplicates and reinstated or resolved copies, both ways;
 * - the versions that those replaced, with their copies, but never forward into a user-made memory;
 * - all that was derived from, or is held by, any of these. Correcting is not deriving;
 * - any summary of the messages that an erased memory came from.
 */
import { type Event, is } from "./events.ts";
import { allCopies, passiveCopies, replaces, statedEdges } from "./family.ts";
import type { Ledger } from "./ledger.ts";
import { reachable } from "./values.ts";

export const subjectsOf = (ledger: Ledger, ref: string): Event[] =>
  ledger.tagged(ref).filter(({ id, key }) => id === ref || key === ref);

const refsOf = ({ id, key, type }: Event): string[] =>
  key === undefined ? [id] : type === "message.observed" ? [key] : [id, key];

/** Everything that forgetting `targets` erases, whether or not it is erased already. */
export function reachOfErasure(ledger: Ledger, targets: Iterable<string>): Set<Event> {
  // Two depths of erasure: only a memory erased `outright` takes its user-made copies with it.
  const outright = new Set<Event>();
  const asReplaced = new Set<Event>();
  const pending: [Event, Set<Event>][] = [];
  const erase = (events: readonly Event[], depth: Set<Event>) => {
    for (const event of events) {
      if (outright.has(event) || depth.has(event)) continue;
      depth.add(event);
      pending.push([event, depth]);
    }
  };

  for (const target of targets) {
    erase([...subjectsOf(ledger, target), ...ledger.derivedFrom(target)], outright);
  }
  for (const [event, depth] of pending) {
    // An erasure and a receipt have no text, and pass nothing on.
    if (event.digest === undefined) continue;
    if (event.key) erase(ledger.withKey(event.key), depth);
    for (const ref of refsOf(event)) erase(ledger.derivedFrom(ref), outright);
    if (event.key && is(event, "conversation.described")) {
      erase(ledger.children(event.key), outright);
    }
    if (is(event, "memory.saved")) {
      const besides = (event.from ?? []).flatMap((source) => ledger.derivedFrom(source));
      erase(
        besides.filter((other) => is(other, "conversation.summarised")),
        outright,
      );
      const edges = statedEdges(ledger, event);
      const replaced = edges.filter((edge) => edge.newer === event && replaces(edge));
      erase(depth === outright ? allCopies(edges) : passiveCopies(edges, event), depth);
      erase(
        replaced.map(({ older }) => older),
        asReplaced,
      );
    }
  }
  return new Set([...outright, ...asReplaced]);
}

/** The targets of every past erasure that could reach these events, for a merge to apply again. */
export function standingErasures(ledger: Ledger, events: readonly Event[]): Set<string> {
  const upstreamOf = (event: Event): string[] => [
    ...refsOf(event),
    ...(event.parent ? [event.parent] : []),
    ...(event.from ?? []),
    ...(event.links ?? []).flatMap(({ newer, older }) => [newer, older]),
  ];
  const refs = reachable(events.flatMap(upstreamOf), (ref) =>
    ledger
      .tagged(ref)
      .filter(
        (event) =>
          event.links !== undefined || is(event, "memory.saved") || refsOf(event).includes(ref),
      )
      .flatMap(upstreamOf),
  );
  const isForgotten = (ref: string) =>
    ledger.tagged(ref).some((e) => is(e, "subjects.forgotten") && e.targets?.includes(ref));
  return new Set([...refs].filter(isForgotten));
}
