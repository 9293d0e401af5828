/** The rules of a Blueprint's records. */
import type { Circumstances, Decision, Draft, Origin } from "../commands/decision.ts";
import { AnnalsError } from "../errors.ts";
import type { Ledger } from "../ledger.ts";
import { quoted } from "../text.ts";
import type { Blueprint } from "./blueprint.ts";
import { type Change, violation } from "./change.ts";
import { timestampOf } from "./encodings.ts";
import {
  deletion,
  latestRecord,
  recordAlias,
  type RecordEvent,
  type Version,
  versionOf,
} from "./record.ts";
import type { Shelves } from "./shelves.ts";

/** Its `now` is the request's, and not the engine's. */
export type RecordDecider<Reply> = (
  ledger: Ledger,
  shelves: Shelves,
  circumstances: Circumstances,
) => Decision<Reply>;

export interface Written {
  readonly id: string;
  /** Nothing, once it is deleted. */
  readonly event: RecordEvent | undefined;
}

export function activeRecord(
  ledger: Ledger,
  shelves: Shelves,
  space: string,
  id: string,
  now: number,
): RecordEvent | undefined {
  const record = latestRecord(ledger, recordAlias(space, id));
  return record && shelves.isActive(record.key!, now) ? record : undefined;
}

/** `leaving` counts the space's records that the same commit goes on to remove. */
export const writeRecord =
  (change: Change, origin: Origin, leaving = 0): RecordDecider<Written> =>
  (ledger, shelves, circumstances) => {
    const { space, model, maxRecords = Infinity } = change;
    const { now } = circumstances;
    const written = (id: string, draft: Draft): Decision<Written> => ({
      events: [draft],
      reply: (after) => ({ id, event: latestRecord(after, recordAlias(space, id)) }),
    });
    const replace = (old: RecordEvent, fields: Omit<Version["body"], "id" | "createdAt">) => {
      const body = { ...fields, id: old.body.id, createdAt: old.body.createdAt };
      const version = { space, body, ordinal: old.ordinal, outcome: "replaced", origin } as const;
      return written(body.id, versionOf(version, old, circumstances));
    };

    if ("id" in change) {
      const { id } = change;
      const old = activeRecord(ledger, shelves, space, id, now);
      if (!old)
        throw new AnnalsError(
          "not_found",
          `The space ${space} has no active record ${quoted(id)} in this scope.`,
        );
      if (change.operation === "update") {
        if (model === "document" || change.fields.type === old.body.type)
          return replace(old, change.fields);
        throw violation(
          `The record is a ${old.body.type}, and only a document may change its type.`,
        );
      }
      if (change.operation === "archive")
        return written(id, archived(old, "archived", origin, circumstances));
      return {
        ...deletion(ledger, [old.key!], "deleted", origin, circumstances),
        reply: () => ({ id, event: undefined }),
      };
    }

    const active = model === "document" || maxRecords < Infinity ? shelves.active(space, now) : [];
    const current = model === "document" && active[0] && latestRecord(ledger, active[0].key);
    if (current && change.operation === "upsert") return replace(current, change.fields);
    if (current)
      throw violation(`The space ${space} has its document already. Upsert or update it.`);
    if (active.length - leaving >= maxRecords) {
      throw new AnnalsError(
        "capacity_exceeded",
        `The space ${space} holds its ${maxRecords} records in this scope. Nothing was evicted.`,
      );
    }
    const body = {
      ...change.fields,
      id: newRecordId(circumstances),
      createdAt: change.fields.updatedAt,
    };
    const ordinal = model === "sequence" ? (shelves.ordinals.get(space)?.next ?? 0) : undefined;
    return written(
      body.id,
      versionOf({ space, body, ordinal, outcome: "created", origin }, undefined, circumstances),
    );
  };

/** Archives or deletes, as its space says, each record whose time is up. Replies with how many. */
export const expireRecords =
  ({ spaces }: Blueprint): RecordDecider<number> =>
  (ledger, shelves, circumstances) => {
    const expired = shelves.expired(circumstances.now);
    const isDeleted = ({ space }: { space: string }) =>
      spaces[space]?.retention?.on_expire === "delete";
    const kept = expired.flatMap((entry) =>
      isDeleted(entry) ? [] : (latestRecord(ledger, entry.key) ?? []),
    );
    const deleted = deletion(
      ledger,
      expired.filter(isDeleted).map(({ key }) => key),
      "expired",
      "engine",
      circumstances,
    );
    return {
      ...deleted,
      events: [
        ...kept.map((record) => archived(record, "expired", "engine", circumstances)),
        ...deleted.events,
      ],
      reply: () => expired.length,
    };
  };

function archived(
  old: RecordEvent,
  outcome: Version["outcome"],
  origin: Origin,
  circumstances: Circumstances,
): Draft {
  const at = timestampOf(circumstances.now);
  const body = { ...old.body, updatedAt: at, archivedAt: at };
  return versionOf(
    { space: old.space!, body, ordinal: old.ordinal, outcome, origin },
    old,
    circumstances,
  );
}

/** Shaped as the Harness's are. Ids break ties in time, so those of one instant sort as they were written. */
function newRecordId({ now, head, newId }: Circumstances): string {
  const nanoseconds = BigInt(Math.max(0, now)) * 1_000_000n;
  return `mem-${nanoseconds.toString(16)}-${head.seq.toString(16).padStart(8, "0")}${newId().slice(0, 12)}`;
}
