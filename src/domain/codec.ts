/** Between events and the bytes that are stored. Both directions are checked. */
import * as Result from "effect/Result";
import * as Schema from "effect/Schema";
import { digestOf } from "./digest.ts";
import { AnnalsError, messageOf } from "./errors.ts";
import { BODIES, Envelope, type Event, type EventType, isKnown } from "./events.ts";
import { canonicalJson } from "./keys.ts";
import { defined } from "./values.ts";

/** An event as stored, which is the same in every store that holds it. */
export interface Sealed {
  readonly envelope: string;
  readonly body: string | null;
}

export interface StoredEvent extends Sealed {
  readonly seq: number;
  /** Covers this envelope and every one before it. */
  readonly hash: string;
}

const decodeEnvelope = Schema.decodeUnknownSync(Envelope);
const bodyDecoders = new Map(
  Object.entries(BODIES).map(([type, schema]) => [
    type as EventType,
    schema && Schema.decodeUnknownSync(schema),
  ]),
);

export const chain = (previousHash: string, envelope: string): string =>
  digestOf(previousHash + envelope);

/** The salt keeps a short body from being guessed from its digest once it is erased. */
export function seal(envelope: Envelope, body: object | null, salt: string): Sealed {
  if (!body) return { envelope: canonicalJson(envelope), body: null };
  const bytes = canonicalJson({ ...body, salt });
  return { envelope: canonicalJson({ ...envelope, digest: digestOf(bytes) }), body: bytes };
}

/** Throws what is wrong with the event, for the caller to say where it was found. */
export function unseal(sealed: Sealed, seq: number, alreadyVerified = false): Event {
  const envelope = decodeEnvelope(JSON.parse(sealed.envelope));
  if (sealed.body === null) return { ...envelope, seq, body: null };
  if (!alreadyVerified && digestOf(sealed.body) !== envelope.digest) {
    throw new Error("its body does not match its digest");
  }
  const decodeBody = isKnown(envelope) && bodyDecoders.get(envelope.type as EventType);
  return { ...envelope, seq, body: decodeBody ? decodeBody(JSON.parse(sealed.body)) : {} };
}

export function decode(stored: StoredEvent): Event {
  try {
    return unseal(stored, stored.seq);
  } catch (cause) {
    const id = envelopeAlone(stored)?.key ?? envelopeAlone(stored)?.id;
    const wayOut = id
      ? `Put back a copy of the store, or forget ${id} to go on without it.`
      : "Put back a copy of the store.";
    throw new AnnalsError(
      "store_damaged",
      `Event ${stored.seq} of this scope is damaged: ${messageOf(cause).replaceAll(/\s+/g, " ")}. ${wayOut}`,
      { cause, details: defined({ seq: stored.seq, id }) },
    );
  }
}

/** For erasure, which works from envelopes, and must be able to remove a body that is damaged. */
export function decodeDespiteDamage(stored: StoredEvent): Event {
  try {
    return decode(stored);
  } catch (error) {
    const event = envelopeAlone(stored);
    if (!event) throw error;
    return { ...event, isDamaged: true };
  }
}

export const envelopeAlone = ({ envelope, seq }: StoredEvent): Event | undefined =>
  Result.getOrUndefined(Result.try(() => unseal({ envelope, body: null }, seq)));
