/** Which of a conversation's messages a step is shown, and in what words. */
import { isSilenced, type ObservedMessage, revisionsOf } from "../conversation.ts";
import { type Event, is } from "../events.ts";
import { isSpoken } from "../head.ts";
import { latestRevision, type Ledger } from "../ledger.ts";
import type { Turn } from "../ports/learning.ts";
import { defined } from "../values.ts";
import { ownWords } from "../wording/own-words.ts";
import { withoutSecrets } from "../wording/secrets.ts";

const MAX_TURN_LENGTH = 1500;

/** What the user said as themselves: no pasted text, no recalled memories and no secrets. */
export const wordsOf = ({ body }: ObservedMessage): string =>
  withoutSecrets(ownWords(body.content)).trim();

export function turnOf(message: ObservedMessage): Turn {
  const role = message.role === "assistant" ? "assistant" : "user";
  const text = role === "user" ? wordsOf(message) : withoutSecrets(message.body.content);
  return defined({
    role,
    author: message.body.author,
    text: text.slice(0, MAX_TURN_LENGTH).toWellFormed(),
  } as const);
}

/** Each turn once, where it was first said. Merged stores may both have observed it. */
export const firstSayings = (events: readonly Event[]): Event[] =>
  events
    .filter((event) => is(event, "message.observed") && isSpoken(event) && !event.revision)
    .filter(({ key }, index, turns) => turns.findIndex((turn) => turn.key === key) === index);

/** The message as last edited, unless it was forgotten or is not to be learned from. */
function shownAs(ledger: Ledger, key: string): ObservedMessage | undefined {
  const message = latestRevision(revisionsOf(ledger, key));
  return message?.learn === false || isSilenced(ledger, key) ? undefined : message;
}

export const isStillShown = (ledger: Ledger, { id, key = "" }: ObservedMessage): boolean =>
  shownAs(ledger, key)?.id === id;

/** A reply tends to repeat what it answers, so it is left out whenever that is. */
export function fitToShow(
  ledger: Ledger,
  events: readonly Event[],
  isWithheld: (key: string) => boolean = () => false,
): ObservedMessage[] {
  let answersWithheld = false;
  return firstSayings(events).flatMap(({ key = "", role }) => {
    const message = isWithheld(key) ? undefined : shownAs(ledger, key);
    if (role === "user") answersWithheld = !message;
    return message && !answersWithheld ? [message] : [];
  });
}
