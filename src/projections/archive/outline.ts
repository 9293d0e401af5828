/**
 * An outline is an event cut down to what the rules for memories look at. Those rules run over
 * outlines unchanged, so a memory's standing is worked out without reading the log.
 */
import { digestOf } from "../../domain/digest.ts";
import { type Event, type EventType, isLive, VERSION } from "../../domain/events.ts";
import type { Filter } from "../../domain/filter.ts";
import { canonicalJson } from "../../domain/keys.ts";
import type { SavedMemory } from "../../domain/memory.ts";

type Body = SavedMemory["body"];

/** What a filter can ask of a memory. */
export interface Labels {
  readonly kind?: string | undefined;
  readonly author?: string | undefined;
  readonly entities?: readonly string[] | undefined;
  /** A digest of each entry, since a value can be large. */
  readonly metadata?: readonly string[] | undefined;
}

/** Two lines of JSON, so that erasure can drop the second without reading either. */
export interface Outline {
  readonly envelope: string;
  /** Empty unless it is a memory that has its body. */
  readonly body: string;
}

const SAVED: EventType = "memory.saved";
const USUAL_ENVELOPE = { type: SAVED, version: VERSION };

const shortDigest = (text: string): string => digestOf(text).slice(0, 32);

export function labelsOf({
  kind,
  author,
  entities,
  metadata,
}: Omit<Filter, "entity"> & Pick<Labels, "entities">): Labels {
  return {
    kind,
    author,
    entities: entities?.length ? [...new Set(entities)] : undefined,
    metadata:
      metadata && Object.entries(metadata).map((entry) => shortDigest(canonicalJson(entry))),
  };
}

/** Agrees with `matches` on the memory that the labels came from. */
export function labelMatcher(filter: Filter = {}): (labels: Labels) => boolean {
  const { kind, author, entity } = filter;
  const { metadata = [] } = labelsOf(filter);
  return (labels) =>
    (kind === undefined || labels.kind === kind) &&
    (author === undefined || labels.author === author) &&
    (entity === undefined || !!labels.entities?.includes(entity)) &&
    metadata.every((digest) => labels.metadata?.includes(digest));
}

export function outlineOf(event: Event): Outline {
  const { id, type, version, at, origin, key, links, targets } = event;
  const isUsual = type === SAVED && version === VERSION;
  return {
    envelope: JSON.stringify({
      id,
      at,
      origin,
      key,
      links,
      targets,
      ...(!isUsual && { type, version }),
    }),
    body: isLive(event, "memory.saved") ? JSON.stringify(bodyOutline(event)) : "",
  };
}

function bodyOutline({ key, body }: SavedMemory) {
  const { rank, turn, saidAt, occurredAt, validFrom, validTo } = body;
  // Texts are only ever compared, and only between memories that share a key.
  const text = key === undefined ? undefined : shortDigest(body.text);
  return { text, rank, turn, saidAt, occurredAt, validFrom, validTo };
}

export function eventOf(seq: number, { envelope, body }: Outline, labels?: Labels): Event {
  const rest = body && {
    text: "",
    kind: "",
    entities: labels?.entities,
    ...(JSON.parse(body) as Partial<Body>),
  };
  return {
    ...USUAL_ENVELOPE,
    ...(JSON.parse(envelope) as Pick<Event, "id" | "at" | "origin">),
    seq,
    body: rest || null,
  };
}

/** The other memories that an event says something about. */
export const refsNamedBy = ({ links = [], targets = [] }: Event): string[] => [
  ...links.flatMap(({ newer, older }) => [newer, older]),
  ...targets,
];
