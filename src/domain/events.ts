/**
 * The stored format of events. An envelope is permanent and holds nothing that a person wrote; a
 * body holds the rest and can be erased. Stored bytes are never rewritten, so a changed shape is a
 * new version whose schema upgrades the old one as it is read.
 */
import * as Schema from "effect/Schema";
import { Array as List, Literals, String as Text, Struct, optional } from "effect/Schema";
import { parsePeriod } from "./time.ts";

export const Time = Text.check(
  Schema.makeFilter(
    (text: string) =>
      parsePeriod(text) !== undefined ||
      'Expected an ISO 8601 time, such as "2024", "2024-05", "2024-05-17" or "2024-05-17T09:30:00Z"',
  ),
);

/** An event's id, or a key. */
export const REF_PATTERN = /^[0-9a-f]{32}$/;
const Ref = Text.check(Schema.isPattern(REF_PATTERN));

const Metadata = Schema.Record(Text, Schema.Unknown);
export type Metadata = typeof Metadata.Type;

export const Role = Literals(["user", "assistant", "system", "tool"]);
export type Role = typeof Role.Type;

export const Attachment = Struct({ name: Text, text: optional(Text) });
export type Attachment = typeof Attachment.Type;

const Link = Struct({
  kind: Literals(["correction", "update", "duplicate", "contradiction"]),
  newer: Ref,
  older: Ref,
});
export type Link = typeof Link.Type;

export const Envelope = Struct({
  id: Ref,
  type: Text,
  version: Schema.Int,
  at: Time,
  /** `user` marks the user's own acts on memories: correcting, reinstating and resolving. */
  origin: Text,
  key: optional(Ref),
  /** The key of the conversation that holds it. */
  parent: optional(Ref),
  /** Counts the edits under one key; absent on the first. */
  revision: optional(Schema.Int),
  role: optional(Role),
  /** Recognises the words of an imported memory, or of a message without an id, even once erased. */
  fingerprint: optional(Ref),
  /** Finds a message, a record or an operation by its id alone. */
  alias: optional(Ref),
  /** The key of the message that an assistant's message replies to. */
  answers: optional(Ref),
  /** Present when the host had turned off forgetting by asking. */
  erases: optional(Schema.Literal(false)),
  /** Present when the host asked that nothing be learned from the message. */
  learn: optional(Schema.Literal(false)),
  /** What it was derived from. Erasing any of those erases it. */
  from: optional(List(Ref)),
  links: optional(List(Link)),
  targets: optional(List(Ref)),
  /** The kind of job that it is the receipt or the failure of, and how a finished one came out. */
  job: optional(Text),
  outcome: optional(Text),
  /** The lines of a profile, in order, and the head of the log that they were chosen at. */
  lines: optional(List(Ref)),
  seen: optional(Struct({ seq: Schema.Int, hash: Text })),
  /** The space of a package that holds a record, and the record's place if that is a sequence. */
  space: optional(Text),
  ordinal: optional(Schema.Int),
  /** SHA-256 of the body, for types that have one. */
  digest: optional(Text),
});
export type Envelope = typeof Envelope.Type;

const Source = Struct({
  conversation: Text,
  messageId: Text,
  revision: optional(Schema.Int),
  /** The words that the memory rests on. It outlives an edit that keeps them. */
  quote: optional(Text),
});
export type Source = typeof Source.Type;

/** Each type's body at version 1, or null for a type that has none. */
export const BODIES = {
  "scope.named": Struct({ keys: Schema.Record(Text, Text) }),
  "conversation.described": Struct({ conversation: Text, title: optional(Text), startedAt: Time }),
  "message.observed": Struct({
    conversation: Text,
    id: Text,
    content: Text,
    at: Time,
    author: optional(Text),
    timeZone: optional(Text),
    attachments: optional(List(Attachment)),
    metadata: optional(Metadata),
  }),
  "memory.saved": Struct({
    text: Text,
    kind: Text,
    /** Its place in the one order of memories: retirements point from lower to higher. */
    rank: Schema.Finite,
    /** Orders memories of equal rank. */
    turn: optional(Schema.Finite),
    extractor: optional(Text),
    hostId: optional(Text),
    author: optional(Text),
    saidAt: optional(Time),
    occurredAt: optional(Time),
    validFrom: optional(Time),
    validTo: optional(Time),
    entities: optional(List(Text)),
    sources: optional(List(Source)),
    metadata: optional(Metadata),
  }),
  "memory.linked": Struct({ judge: Text, reason: Text }),
  "memory.withdrawn": null,
  "conversation.summarised": Struct({ text: Text, summariser: Text }),
  "profile.written": Struct({ text: Text, summariser: Text }),
  "profile.consolidated": null,
  "screen.noted": Struct({ app: Text, title: optional(Text), url: optional(Text), at: Time }),
  /** `sent` is not in the envelope, so that the record outlives what it names. */
  "text.sent": Struct({
    purpose: Text,
    destination: Text,
    sent: List(Ref),
    records: optional(List(Struct({ package: Text, space: Text, id: Text }))),
  }),
  "job.finished": null,
  "job.failed": Struct({ by: Text, reason: Text }),
  "subjects.forgotten": null,
  /** JSON is kept as text, because AgentPM tells 1.0 from 1. */
  "record.written": Struct({
    id: Text,
    model: Literals(["document", "collection", "sequence"]),
    type: Text,
    schemaVersion: Text,
    content: Text,
    provenance: Text,
    createdAt: Text,
    updatedAt: Text,
    expiresAt: optional(Text),
    archivedAt: optional(Text),
  }),
  /** Its ordinal, and all below it, were used outside the log. */
  "ordinal.taken": null,
  "operation.recorded": Struct({
    trigger: Text,
    armed: Schema.Boolean,
    baselineAt: optional(Text),
    completedAt: optional(Text),
    failedAt: optional(Text),
    eligibleAt: optional(Text),
    observed: optional(Schema.Int),
    failure: optional(Text),
    watermark: optional(Text),
    updatedAt: Text,
  }),
} as const;

export const VERSION = 1;

export type EventType = keyof typeof BODIES;

export type BodyOf<T extends EventType> = (typeof BODIES)[T] extends { readonly Type: infer Body }
  ? Body
  : null;

/** An event in its stream. `body` is null once erased. */
export interface Event extends Envelope {
  readonly seq: number;
  readonly body: object | null;
  /** Its body is stored and cannot be read. Only erasure looks past that. */
  readonly isDamaged?: true;
}

export type EventOf<T extends EventType> = Event & {
  readonly type: T;
  readonly body: BodyOf<T> | null;
};

/** An event whose body has not been erased. */
export type Live<T extends EventType> = Event & { readonly type: T; readonly body: BodyOf<T> };

export const isKnown = ({ type, version }: Pick<Envelope, "type" | "version">): boolean =>
  Object.hasOwn(BODIES, type) && version === VERSION;

export const is = <T extends EventType>(event: Event, type: T): event is EventOf<T> =>
  event.type === type && event.version === VERSION;

export const isLive = <T extends EventType>(event: Event, type: T): event is Live<T> =>
  is(event, type) && event.body !== null;

export const isErased = (event: Event): boolean =>
  event.digest !== undefined && event.body === null && !event.isDamaged;
