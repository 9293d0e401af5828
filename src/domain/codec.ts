/**
 * Between events and the bytes that are stored. Both directions are checked.
 *
 * Every event passes through here, and a spread that is followed by a new key takes V8 thirty times
 * as long as `Object.assign`.
 */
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

type Fields = Readonly<Record<string, Schema.Decoder<unknown>>>;

/**
 * As the struct's own decoder, which spends most of its time on optional fields that are absent. It
 * would skip a check on the struct as a whole, so checks go on fields.
 */
function decoderOf<T>(struct: Schema.Decoder<T> & { readonly fields: Fields }) {
  const decodeWhole = Schema.decodeUnknownSync(struct);
  const fields = Object.entries(struct.fields).map(([name, field]) => ({
    name,
    isOptional: field.ast.context?.isOptional,
    decodeField: Schema.decodeUnknownSync(field),
  }));
  return (json: string): T => {
    const given = JSON.parse(json) as Readonly<Record<string, unknown>>;
    const decoded: Record<string, unknown> = {};
    try {
      for (const { name, isOptional, decodeField } of fields)
        if (given[name] !== undefined || !isOptional) decoded[name] = decodeField(given[name]);
      return decoded as T;
    } catch {
      // Its error names the field.
      return decodeWhole(given);
    }
  };
}

const decodeEnvelope = decoderOf(Envelope);
const bodyDecoders = new Map(
  Object.entries(BODIES).map(([type, schema]) => [
    type as EventType,
    schema && decoderOf<object>(schema),
  ]),
);

export const chain = (previousHash: string, envelope: string): string =>
  digestOf(previousHash + envelope);

/** The salt keeps a short body from being guessed from its digest once it is erased. */
export function seal(envelope: Envelope, body: object | null, salt: string): Sealed {
  if (!body) return { envelope: canonicalJson(envelope), body: null };
  const bytes = canonicalJson(Object.assign({}, body, { salt }));
  const digest = digestOf(bytes);
  return { envelope: canonicalJson(Object.assign({}, envelope, { digest })), body: bytes };
}

/** Throws what is wrong with the event, for the caller to say where it was found. */
export function unseal(sealed: Sealed, seq: number, alreadyVerified = false): Event {
  const envelope = decodeEnvelope(sealed.envelope);
  if (sealed.body === null) return Object.assign(envelope, { seq, body: null });
  if (!alreadyVerified && digestOf(sealed.body) !== envelope.digest) {
    throw new Error("its body does not match its digest");
  }
  const decodeBody = isKnown(envelope) && bodyDecoders.get(envelope.type as EventType);
  return Object.assign(envelope, { seq, body: decodeBody ? decodeBody(sealed.body) : {} });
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
