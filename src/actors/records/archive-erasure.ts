/** A host reads only active records, so the archived ones that a delete operation means are found here. */
import { nothingToWrite } from "../../domain/commands/decision.ts";
import { isLive } from "../../domain/events.ts";
import { streamOf } from "../../domain/keys.ts";
import { spacesToRead, withDerived } from "../../domain/lifecycle/sources.ts";
import { partitionOf, type Target } from "../../domain/lifecycle/target.ts";
import type { JsonObject, WriteRequest } from "../../domain/ports/memory-runtime.ts";
import type { LogReader } from "../../domain/ports/store.ts";
import { expireRecords } from "../../domain/records/commands.ts";
import { deletion, keysOf, type Place } from "../../domain/records/record.ts";
import { LogView } from "../../projections/log-view.ts";
import type { Desk } from "./desk.ts";

interface Held {
  readonly place: Place;
  readonly key: string;
  readonly space: string;
  readonly id: string;
  readonly provenance: JsonObject;
  readonly isActive: boolean;
}

/** Erases the targets' archived records, and what a cascade reaches besides the host's own `deletions`. */
export async function eraseArchived(
  log: LogReader,
  desk: Desk,
  target: Target,
  deletions: readonly WriteRequest[],
): Promise<void> {
  const { blueprint, operation } = target;
  if (operation.type !== "delete") return;
  const spaces = spacesToRead(target);
  const partitions = spaces.map((space) => partitionOf(target, space));
  const places = new Map(partitions.map((place) => [streamOf(keysOf(place)), place]));
  const lists: Held[][] = [];
  for (const place of places.values()) {
    await desk(place, expireRecords(blueprint));
    lists.push(await heldAt(log, desk, place));
  }
  const held = lists.flat().filter(({ space }) => spaces.includes(space));

  const deleted = new Set(deletions.map(({ space, record_id }) => `${space} ${record_id}`));
  const isDeleted = ({ space, id }: Held) => deleted.has(`${space} ${id}`);
  const isTarget = ({ space }: Held) => operation.targets.some((one) => one.space === space);
  const named = held.filter((one) => isDeleted(one) || (isTarget(one) && !one.isActive));
  const doomed = operation.cascade_derived_records ? withDerived(named, held) : named;
  for (const place of places.values()) {
    const keys = doomed.flatMap((one) => (one.place === place && !isDeleted(one) ? one.key : []));
    if (keys.length === 0) continue;
    await desk(place, (ledger, _shelves, circumstances) =>
      deletion(ledger, keys, "deleted", "engine", circumstances),
    );
  }
}

/** Nothing lists archived records, so this goes through the scope's log. */
async function heldAt(log: LogReader, desk: Desk, place: Place): Promise<Held[]> {
  const isActive = await desk(place, (_ledger, shelves, { now }) =>
    nothingToWrite((key: string) => shelves.isActive(key, now)),
  );
  const latest = new Map<string, Held>();
  for await (const events of (await LogView.open(log, streamOf(keysOf(place)))).scan()) {
    for (const event of events) {
      if (!isLive(event, "record.written")) continue;
      const { key = "", space = "", body } = event;
      const provenance = JSON.parse(body.provenance) as JsonObject;
      latest.set(key, { place, key, space, id: body.id, provenance, isActive: isActive(key) });
    }
  }
  return [...latest.values()];
}
