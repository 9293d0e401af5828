/** Gives ids to messages that came without, so that a resent transcript adds only what is new. */
import { searchableText } from "../conversation.ts";
import { type Attachment, type EventOf, is, type Role } from "../events.ts";
import { keyOf, messageKey } from "../keys.ts";
import type { Ledger } from "../ledger.ts";
import { addTo, unique } from "../values.ts";
import { align } from "./alignment.ts";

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
  /** It came without an id and repeats a stored message, so it is neither new nor an edit. */
  readonly repeats?: "held" | "forgotten";
}

type StoredTurn = EventOf<"message.observed">;

/** How far back a window may start, beyond twice its own length, and still be recognised. */
const LOOKBACK = 64;
/** Up to this length, a text may well be said twice: "yes", "go on", "thanks, that works". */
const STOCK_PHRASE_LENGTH = 20;

export function identify(
  ledger: Ledger,
  conversation: string,
  conversationKeys: readonly string[],
  messages: readonly IncomingMessage[],
): IdentifiedMessage[] {
  if (messages.every(hasId)) return [...messages];

  const lookback = 2 * messages.length + LOOKBACK;
  const recent = conversationKeys.flatMap((key) => ledger.children(key, lookback));
  const transcript = new Transcript(
    conversation,
    recent.filter((event) => is(event, "message.observed")),
  );
  const turns = transcript.identify(messages.filter(isTurn), recent.length < lookback).values();
  return messages.map((message) => {
    if (isTurn(message)) return turns.next().value!;
    // Hosts pin a system prompt before every window, so it is named by its text and held once.
    return { ...message, id: message.id ?? madeUpId(fingerprintOf(conversation, message)) };
  });
}

/** The latest turns of one conversation. */
class Transcript {
  readonly #conversation: string;
  readonly #turns: readonly StoredTurn[];
  /** By key, and by the fingerprint of each revision. */
  readonly #places = new Map<string, number[]>();

  constructor(conversation: string, events: readonly StoredTurn[]) {
    this.#conversation = conversation;
    const revisions = new Map<string, StoredTurn[]>();
    for (const event of events) if (isTurn(event)) addTo(revisions, event.key ?? "", event);
    // An edit stands where its message was first said, which may be further back than this looks.
    const turns = [...revisions].filter(([, [first]]) => !first?.revision);
    this.#turns = turns.map(([, [first]]) => first!);
    for (const [place, [key, versions]] of turns.entries()) {
      const fingerprints = versions.flatMap(
        ({ fingerprint, role = "user", body }) =>
          fingerprint ?? (body ? fingerprintOf(conversation, { ...body, role }) : []),
      );
      for (const name of unique([key, ...fingerprints])) addTo(this.#places, name, place);
    }
  }

  identify(messages: readonly IncomingMessage[], isWhole: boolean): IdentifiedMessage[] {
    const incoming = messages.map((message) => {
      const fingerprint = fingerprintOf(this.#conversation, message);
      const isDistinctive = searchableText(message).length > STOCK_PHRASE_LENGTH;
      return { message, fingerprint, isDistinctive, places: this.#placesOf(message, fingerprint) };
    });
    const resent = align(
      { roles: this.#turns.map(({ role = "user" }) => role), isWhole },
      incoming,
    );
    const carriesOn = resent.includes(this.#turns.length - 1);
    const idByTime = timedIds();

    let previous = this.#turns.at(-1)?.key;
    return incoming.map(({ message, fingerprint, isDistinctive, places }, index) => {
      const timedId = idByTime(message, fingerprint);
      // Holding a turn twice loses nothing, but holding a forgotten one again would.
      const place =
        resent[index] ??
        (isDistinctive && !hasId(message) ? places.find((p) => !this.#turns[p]?.body) : undefined);
      if (place !== undefined) return this.#repeat(message, place, fingerprint, timedId);

      // Where many turns bear one time, an equal turn after the last that is held is a further one.
      const isFurther = carriesOn && places.length > 0;
      const id = message.id ?? (isFurther ? undefined : timedId) ?? madeUpId(previous, fingerprint);
      previous = messageKey(this.#conversation, id);
      return hasId(message) ? message : Object.assign({}, message, { id, fingerprint });
    });
  }

  #placesOf({ id, at }: IncomingMessage, fingerprint: string): number[] {
    const name = id === undefined ? fingerprint : messageKey(this.#conversation, id);
    const places = this.#places.get(name) ?? [];
    if (id !== undefined || at === undefined) return places;
    return places.filter((place) => (this.#turns[place]?.body?.at ?? at) === at);
  }

  #repeat(
    message: IncomingMessage,
    place: number,
    fingerprint: string,
    timedId: string | undefined,
  ): IdentifiedMessage {
    if (hasId(message)) return message;
    const held = this.#turns[place]?.body;
    if (held) return { ...message, id: held.id, repeats: "held" };
    // The id was erased with the body, so it is made up again in the same way.
    const id = timedId ?? madeUpId(this.#turns[place - 1]?.key, fingerprint);
    return { ...message, id, repeats: "forgotten" };
  }
}

/** A message with a time of day names itself, however far back it stands. */
function timedIds() {
  const counts = new Map<string, number>();
  return ({ at }: IncomingMessage, fingerprint: string): string | undefined => {
    if (!at?.includes("T")) return undefined;
    const occurrence = `${fingerprint} ${at}`;
    counts.set(occurrence, (counts.get(occurrence) ?? 0) + 1);
    return madeUpId(occurrence, counts.get(occurrence));
  };
}

const fingerprintOf = (
  conversation: string,
  { role, author = "", content, attachments = [] }: IncomingMessage,
): string => keyOf("fingerprint", conversation, role, author, content, ...attachments);

const madeUpId = (...parts: unknown[]): string => keyOf("message id", ...parts).slice(0, 16);

const hasId = (message: IncomingMessage): message is IdentifiedMessage => message.id !== undefined;

const isTurn = ({ role }: { readonly role?: Role | undefined }): boolean => role !== "system";
