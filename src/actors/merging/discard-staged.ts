import { holdsAll, type ScopeKeys } from "../../domain/keys.ts";
import { type EventLog, stagedStream } from "../../domain/ports/store.ts";
import { ScopeReader } from "../../projections/browse/reader.ts";

/** A killed restore may have staged a scope that was never visible. Others' restores go on. */
export async function discardStaged(log: EventLog, match: ScopeKeys): Promise<void> {
  const keysOf = (stream: string) => new ScopeReader(log, stream, 0).keys().catch(() => undefined);
  for (const staging of await log.staged()) {
    const stream = stagedStream(staging);
    const keys = (await keysOf(staging)) ?? (await keysOf(stream));
    // One that cannot be named may be the one that is meant.
    if (!keys || holdsAll(keys, match)) await log.discard(stream);
  }
}
