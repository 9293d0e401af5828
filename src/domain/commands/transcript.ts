/** Gives ids to messages that came without, so that a resent transcript adds only what is new. */
import { type Attachment, type Event, isLive, type Role } from "../events.ts";
import { keyOf, messageKey } from "../keys.ts";
import type { Ledger } from "../ledger.ts";

export interface IncomingMessage {
  readonly id?: string | undefined;
  readonly role: Role;
  readonly content: string;
  readonly author?: string | undefined;
  readonly at?: string | undefined;
  readonly attachments?: readonly Attachment[] | undefined;
}

export interface IdentifiedMessage extends IncomingMessage {
  readonly id: string;
  readonly fingerprint?: string;
  /** It repeats a message that has been forgotten, whose id went with it. */
  readonly isForgotten?: boolean;
}

/** How far back a window may start, beyond its own length, and still be recognised. */
const LOOKBACK = 64;

const madeUpId = (...parts: unknown[]): string => keyOf("message id", ...parts).slice(0, 16);

export function identify(
  ledger: Ledger,
  conversation: string,
  conversationKeys: readonly string[],
  messages: readonly IncomingMessage[],
): IdentifiedMessage[] {
  if (messages.every((message): message is IdentifiedMessage => message.id !== undefined)) {
    return [...messages];
  }
  const fingerprintOf = ({ role, author, content }: Omit<IncomingMessage, "id">) =>
    keyOf("fingerprint", conversation, role, author ?? "", content);

  const lookback = 2 * messages.length + LOOKBACK;
  const said = conversationKeys
    .flatMap((key) => ledger.children(key, lookback))
    .filter((event) => event.type === "message.observed");
  const saidPrints = said.map((event) =>
    isLive(event, "message.observed")
      ? (event.fingerprint ?? fingerprintOf({ ...event.body, role: event.role ?? "user" }))
      : event.fingerprint,
  );
  const prints = messages.map(fingerprintOf);

  const matches = align(said.length, messages, said.length < lookback, (position, index) => {
    const { id, at } = messages[index] ?? {};
    const event = said[position];
    if (id !== undefined) return event?.key === messageKey(conversation, id);
    const saidAt = event && isLive(event, "message.observed") ? event.body.at : at;
    return saidPrints[position] === prints[index] && (at === undefined || at === saidAt);
  });

  const repeats = new Map<string, number>();
  let previous = said.at(-1)?.key;
  return messages.map((message, index): IdentifiedMessage => {
    if (message.id !== undefined) return { ...message, id: message.id };
    const fingerprint = prints[index] ?? "";
    // A message with a time names itself; one without is named by its place in the conversation.
    const occurrence = `${fingerprint} ${message.at}`;
    repeats.set(occurrence, (repeats.get(occurrence) ?? 0) + 1);
    const match: Event | undefined = said[matches.get(index) ?? -1];
    if (match && isLive(match, "message.observed")) return { ...message, id: match.body.id };

    const timedId = message.at && madeUpId(occurrence, repeats.get(occurrence));
    const isTaken = [...matches.values()].some(
      (position) => timedId && said[position]?.key === messageKey(conversation, timedId),
    );
    const id = timedId && !isTaken ? timedId : madeUpId(previous, fingerprint);
    if (match) return { ...message, id, isForgotten: true };
    previous = messageKey(conversation, id);
    return { ...message, id, fingerprint };
  });
}

/**
 * Which incoming messages repeat which stored ones. A resent window is a run of the incoming
 * messages, from the first, that stands in the conversation in the same order; retries and system
 * prompts may lie between. A short run in mid-conversation is a coincidence, such as a second "yes".
 */
function align(
  saidCount: number,
  messages: readonly IncomingMessage[],
  startsAtBeginning: boolean,
  isSame: (position: number, index: number) => boolean,
): Map<number, number> {
  const matches = new Map<number, number>();
  const turns: number[] = [];
  for (const [index, { role }] of messages.entries()) {
    if (role !== "system") turns.push(index);
    // Hosts put the same system prompt before every window, wherever that starts.
    else for (let p = 0; p < saidCount; p++) if (isSame(p, index)) matches.set(index, p);
  }
  const firstTurn = Math.max(0, ...matches.values()) === 0 && matches.size > 0 ? 1 : 0;

  let best: number[] = [];
  for (let start = saidCount - 1; start >= 0 && best.length < turns.length; start--) {
    if (turns[0] === undefined || !isSame(start, turns[0])) continue;
    const run: number[] = [];
    for (let p = start; p < saidCount; p++) {
      const index = turns[run.length];
      if (index !== undefined && isSame(p, index)) run.push(p);
    }
    const reachesEnd = run.at(-1) === saidCount - 1;
    const skipped = (run.at(-1) ?? start) - start + 1 - run.length;
    const isWholeTranscript = startsAtBeginning && start <= firstTurn;
    const isResent =
      run.length >= 3 ||
      (skipped === 0 && reachesEnd) ||
      (run.length === 2 && (isWholeTranscript || (skipped === 0 && turns.length > 2)));
    if (isResent && run.length > best.length) best = run;
  }
  for (const [i, position] of best.entries()) matches.set(turns[i] ?? -1, position);
  return matches;
}
