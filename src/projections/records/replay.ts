import { type Event, isLive } from "../../domain/events.ts";
import type { OperationState, WireRecord } from "../../domain/ports/memory-runtime.ts";
import { wireStateOf } from "../../domain/records/operation-state.ts";
import { placeOf, wireRecordsIn } from "../../domain/records/record.ts";
import { startOf } from "../../domain/time.ts";
import type { LogView } from "../log-view.ts";

export interface Replayed {
  /** Archived ones too, oldest first. */
  records: WireRecord[];
  operations: OperationState[];
}

/** The latest version of each record and each operation's state, as far as the view reaches. */
export async function replayRecords(view: LogView, knownAt = Infinity): Promise<Replayed> {
  const latest = new Map<string, Event>();
  for await (const page of view.scan()) {
    for (const event of page)
      if (startOf(event.at) <= knownAt) latest.set(event.key ?? event.id, event);
  }
  const events = [...latest.values()];
  const place = placeOf(events.find((event) => isLive(event, "scope.named"))?.body.keys ?? {});
  return {
    records: events.filter((event) => isLive(event, "record.written")).map(wireRecordsIn(place)),
    operations: events
      .filter((event) => isLive(event, "operation.recorded"))
      .map((event) => wireStateOf(place, event)),
  };
}
