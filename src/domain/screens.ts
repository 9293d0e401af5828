/** What was on screen, so that a memory can show what was there when it was said. */
import { type Decider, nothingToWrite } from "./commands/decision.ts";
import { isLive } from "./events.ts";
import { keyOf } from "./keys.ts";
import type { Ledger } from "./ledger.ts";
import { compareText } from "./text.ts";
import { startOf } from "./time.ts";
import { defined } from "./values.ts";
import { withoutSecrets } from "./wording/secrets.ts";

export interface Screen {
  readonly app: string;
  readonly title?: string | undefined;
  readonly url?: string | undefined;
  readonly at: string;
}

/** "Around the same time" is this far either way. */
const NEAR_MS = 2 * 60_000;
const MAX_SHOWN = 3;

/** Notes are filed by slots of time, so that those near a moment are in at most two. */
const slotOf = (time: number): string => keyOf("screens", Math.floor(time / (2 * NEAR_MS)));

const notesIn = (ledger: Ledger, slot: string): Screen[] =>
  ledger
    .derivedFrom(slot)
    .flatMap((event) => (isLive(event, "screen.noted") ? [{ ...event.body }] : []));

const placeOf = ({ app, title, url }: Screen): string => JSON.stringify([app, title, url]);

export function screensAround(ledger: Ledger, at: string): Screen[] {
  if (!ledger.mayHold("screen.noted")) return [];
  const time = startOf(at);
  const distance = (screen: Screen) => Math.abs(startOf(screen.at) - time);
  const near = [slotOf(time - NEAR_MS), slotOf(time + NEAR_MS)]
    .flatMap((slot) => notesIn(ledger, slot))
    .filter((screen) => distance(screen) <= NEAR_MS)
    .toSorted((a, b) => distance(a) - distance(b) || compareText(placeOf(a), placeOf(b)));
  return near
    .filter((screen, i) => near.findIndex((other) => placeOf(other) === placeOf(screen)) === i)
    .slice(0, MAX_SHOWN);
}

/** An address keeps its place, and loses what may be a login, a search, a password or a page. */
const bareAddress = (url: string): string =>
  url
    .trim()
    .replace(/[?#].*|(?<=^(?:data|javascript):).*/is, "")
    .replace(/(?<=\/\/)[^/]*@/, "")
    .replace(/;.*/s, "");

/** A host may note the screen every second: the same place is written once a minute. */
export const noteScreen =
  ({ app, title, url, at }: Screen): Decider<void> =>
  (ledger, { newId }) => {
    const body = defined({
      app,
      title: title && withoutSecrets(title),
      url: url && withoutSecrets(bareAddress(url)),
      at,
    });
    const slot = slotOf(startOf(at));
    const isRepeat = (other: Screen) =>
      placeOf(other) === placeOf(body) && Math.abs(startOf(other.at) - startOf(at)) < NEAR_MS / 2;
    if (notesIn(ledger, slot).some(isRepeat)) return nothingToWrite(undefined);
    return {
      events: [{ type: "screen.noted", id: newId(), origin: "host", from: [slot], body }],
      reply: () => undefined,
    };
  };
