/** A record as events: each version is one `record.written`, and deleting it erases them all. */
import type { Circumstances, Decision, Draft, Origin } from "../commands/decision.ts";
import { forgetSubjects } from "../commands/forget.ts";
import { type BodyOf, type Event, isLive, type Live } from "../events.ts";
import { keyOf, PACKAGE_KEY, type ScopeKeys } from "../keys.ts";
import type { Ledger } from "../ledger.ts";
import type { Json, JsonObject, PackageId, WireRecord } from "../ports/memory-runtime.ts";
import { defined } from "../values.ts";
import { scopeColumns } from "./encodings.ts";

export type RecordEvent = Live<"record.written">;
export type RecordBody = BodyOf<"record.written">;

/** One package at one version, and one scope: what a stream of records holds. */
export interface Place extends PackageId {
  readonly scope: ScopeKeys;
}

export const packageOf = (id: PackageId): string => `${id.package}@${id.package_version}`;

export const keysOf = (place: Place): ScopeKeys => ({
  ...place.scope,
  [PACKAGE_KEY]: packageOf(place),
});

export function placeOf({ [PACKAGE_KEY]: id = "", ...scope }: ScopeKeys): Place {
  const split = id.lastIndexOf("@");
  return { package: id.slice(0, split), package_version: id.slice(split + 1), scope };
}

/** Finds a record's versions by its id. Their key is random, so an id that was erased can be used again. */
export const recordAlias = (space: string, id: string): string => keyOf("record", space, id);

export const newestWith = (ledger: Ledger, tag: string): Event | undefined =>
  ledger
    .tagged(tag, 1)
    .reduce<Event | undefined>(
      (newest, event) => (newest && newest.seq > event.seq ? newest : event),
      undefined,
    );

/** The latest version with the tag, unless that was erased. It may be archived or expired. */
export function latestRecord(ledger: Ledger, tag: string): RecordEvent | undefined {
  const event = newestWith(ledger, tag);
  return event && isLive(event, "record.written") ? event : undefined;
}

export interface Version {
  readonly space: string;
  readonly body: RecordBody;
  readonly ordinal: number | undefined;
  readonly outcome: "created" | "replaced" | "archived" | "expired" | "adopted";
  readonly origin: Origin;
}

export const versionOf = (
  { space, body, ...how }: Version,
  previous: RecordEvent | undefined,
  { newId }: Circumstances,
): Draft =>
  defined({
    type: "record.written",
    id: newId(),
    key: previous?.key ?? newId(),
    revision: previous && (previous.revision ?? 0) + 1,
    alias: recordAlias(space, body.id),
    space,
    ...how,
    body: defined(body),
  } as const);

/** `outcome` tells a deletion by a package's own rules from a request to forget. */
export function deletion(
  ledger: Ledger,
  keys: readonly string[],
  outcome: "deleted" | "expired" | "adopted",
  origin: Origin,
  circumstances: Circumstances,
): Decision<unknown> {
  const decision = forgetSubjects([...keys], { evenIfGone: false })(ledger, circumstances);
  return { ...decision, events: decision.events.map((event) => ({ ...event, outcome, origin })) };
}

export function wireRecordsIn(place: Place): (event: RecordEvent) => WireRecord {
  const columns = scopeColumns(place.scope);
  return ({ space = "", ordinal = null, body }) => ({
    id: body.id,
    package: place.package,
    package_version: place.package_version,
    space,
    space_model: body.model,
    record_type: body.type,
    schema_version: body.schemaVersion,
    ...columns,
    content: JSON.parse(body.content) as Json,
    provenance: JSON.parse(body.provenance) as JsonObject,
    created_at: body.createdAt,
    updated_at: body.updatedAt,
    expires_at: body.expiresAt ?? null,
    archived_at: body.archivedAt ?? null,
    ordinal,
  });
}
