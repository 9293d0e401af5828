import type { Annals } from "../../index.ts";
import { type Reach, reaches } from "./access.ts";
import type { Answer, Incoming } from "./exchange.ts";
import { ANY_CHANGE, type Change } from "./protocol.ts";
import { LineFeed } from "./responses.ts";

/** Beyond this many kinds of unread change, a reader is told only that something has changed. */
const MAX_UNREAD = 256;
/** An import's thousands of events go out as a few lines. */
const GATHER_MS = 50;

export function changesAnswer(request: Incoming, annals: Annals, reach: Reach): Answer {
  const unread = new Map<string, Change>();
  let hasMissed = true;
  let gathering: ReturnType<typeof setTimeout> | undefined;

  const unsubscribe = annals.subscribe(({ scope, type }) => {
    if (!reaches(reach, scope)) return;
    // A scope that was forgotten whole has no keys left, so only a token for all hears of it.
    const isUnnamed = Object.keys(scope).length === 0;
    if (isUnnamed || unread.size === MAX_UNREAD) hasMissed = true;
    else unread.set(JSON.stringify([scope, type]), { scope, type });
    gathering ??= setTimeout(() => {
      gathering = undefined;
      feed.wake();
    }, GATHER_MS);
  });

  function take(): Change[] {
    if (gathering !== undefined) return [];
    const changes = hasMissed ? [ANY_CHANGE] : [...unread.values()];
    hasMissed = false;
    unread.clear();
    return changes;
  }

  function stop() {
    unsubscribe();
    clearTimeout(gathering);
    feed.end();
  }

  const feed = new LineFeed(take, stop);
  if (request.signal.aborted) stop();
  request.signal.addEventListener("abort", stop);
  return { ...feed.answer, isEndless: true };
}
