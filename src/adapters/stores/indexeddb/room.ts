import type { Room } from "../../../domain/ports/store.ts";
import { defined } from "../../../domain/values.ts";

/** A page that is not secure has none, and a worker's cannot ask to persist. */
const manager = (): Partial<StorageManager> | undefined => globalThis.navigator?.storage;

const unanswered = () => undefined;

/** Not awaited, because Firefox asks the person, who may never answer. */
export function askToPersist(): void {
  void manager()?.persist?.().catch(unanswered);
}

export async function room(): Promise<Room> {
  const [persistent = false, estimate] = await Promise.all([
    manager()?.persisted?.().catch(unanswered),
    manager()?.estimate?.().catch(unanswered),
  ]);
  return defined({ persistent, usedBytes: estimate?.usage, quotaBytes: estimate?.quota });
}
