import type { Services } from "./actors/services.ts";
import type { RecentStatus } from "./domain/ports/recent.ts";
import type { Room } from "./domain/ports/store.ts";
import { defined } from "./domain/values.ts";

/** How an engine stands in a browser or on a server. Elsewhere it is empty. */
export interface Status {
  /** The leader does the background work for every tab. */
  role?: "leader" | "follower";
  room?: Room;
  /** The database of recent events. */
  recent?: RecentStatus;
  /** Each setting of the store's server that could lose data. */
  risks?: string[];
}

export async function statusOf({ store, leadership, recent }: Services): Promise<Status> {
  const room = await store.room?.();
  const role = leadership && (leadership.isLeader ? "leader" : "follower");
  return defined({ role, room, risks: await store.risks?.(), recent: recent?.status() } as const);
}
