/** The shape of a Blueprint's agent.json. */
import * as Schema from "effect/Schema";
import { Boolean as Flag, Literal, Literals, Struct, Union, optional } from "effect/Schema";
import { durationMs } from "../../../domain/records/encodings.ts";
import { commonFields, Path, Positive, Text, textThat, Version } from "../files/manifest.ts";

const mapOf = <S extends Schema.Top>(entry: S) => Schema.Record(Schema.String, entry);

const setOf = <S extends Schema.Top>(item: S) =>
  Schema.Array(item).check(
    Schema.makeFilter((items: readonly unknown[]) => items.length > 0 || "Expected at least one"),
    Schema.makeFilter(
      (items: readonly unknown[]) =>
        new Set(items.map((one) => JSON.stringify(one, ["space", "record_type"]))).size ===
          items.length || "Expected no entry twice",
    ),
  );

const Duration = textThat(
  'a positive duration in weeks, or in days, hours, minutes and seconds, such as "P2W" or "P1DT12H"',
  (text) => durationMs(text) !== undefined,
);

const Space = Struct({
  description: Text,
  model: Literals(["document", "collection", "sequence"]),
  record_types: setOf(Schema.String),
  scope: setOf(Schema.String),
  retrieval: Struct({
    modes: setOf(Literals(["key", "filter", "chronological", "full_text", "semantic"])),
  }),
  capacity: optional(Struct({ max_records: Positive })),
  retention: optional(Struct({ ttl: Duration, on_expire: Literals(["delete", "archive"]) })),
  constraints: optional(Struct({ append_only: optional(Flag) })),
});

const Trigger = Union([
  Struct({ type: Literal("external") }),
  Struct({ type: Literal("record_count"), space: Schema.String, threshold: Positive }),
  Struct({ type: Literal("capacity"), space: Schema.String }),
  Struct({ type: Literal("interval"), every: Duration }),
]).annotate({ expected: 'a "type" of external, record_count, capacity or interval' });

const Pair = Struct({ space: Schema.String, record_type: Schema.String });

const generating = {
  description: Text,
  trigger: Trigger,
  inputs: setOf(Pair),
  output: Pair,
  source_handling: Literals(["retain", "retain_until_expiration", "delete_after_success"]),
  preserve_provenance: Flag,
};

const Operation = Union([
  Struct({ type: Literal("consolidate"), ...generating }),
  Struct({
    type: Literal("transform"),
    ...generating,
    output_mode: optional(Literals(["create", "replace_input"])),
  }),
  Struct({
    type: Literal("delete"),
    description: Text,
    trigger: Trigger,
    targets: setOf(Struct({ space: Schema.String })),
    cascade_derived_records: Flag,
  }),
]).annotate({ expected: 'a "type" of consolidate, transform or delete' });

export const Manifest = Struct({
  kind: Literal("memory"),
  ...commonFields,
  memory: Struct({
    scopes: mapOf(Struct({ description: Text })),
    record_types: mapOf(Struct({ version: Version, description: Text, schema: Path })),
    spaces: mapOf(Space),
    operations: optional(mapOf(Operation)),
  }),
});

export type Memory = (typeof Manifest.Type)["memory"];
