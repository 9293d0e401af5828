/** The rules of a Blueprint that relate one field to another. */
import type { Operation, Pair, Space } from "../../../domain/records/blueprint.ts";
import { quoted } from "../../../domain/text.ts";
import type { FieldPath } from "../files/errors.ts";
import type { Memory } from "./manifest.ts";

/** A field under `memory`, and what is wrong with it. */
type Faults = Generator<readonly [field: FieldPath, problem: string]>;

export function* faultsOf(memory: Memory): Faults {
  for (const [map, entries] of Object.entries(memory))
    for (const key of Object.keys(entries ?? {}))
      if (!/^[a-z][a-z0-9_]*$/.test(key))
        yield [[map, key], "is not a valid key. Use a-z, then a-z, 0-9 and _."];
  for (const [name, space] of Object.entries(memory.spaces))
    yield* spaceFaults(memory, space, ["spaces", name]);
  for (const [name, operation] of Object.entries(memory.operations ?? {})) {
    yield* triggerFaults(memory, operation, ["operations", name, "trigger"]);
    yield* operationFaults(memory, operation, ["operations", name]);
  }
}

function* dangling(memory: Memory, map: keyof Memory, name: string, at: FieldPath): Faults {
  if (!Object.hasOwn(memory[map] ?? {}, name))
    yield [at, `names ${quoted(name)}, which is not in memory.${map}. Declare it there.`];
}

const NEEDED_MODE = { document: "key", sequence: "chronological", collection: undefined } as const;

function* spaceFaults(memory: Memory, space: Space, at: FieldPath): Faults {
  for (const [index, name] of space.record_types.entries())
    yield* dangling(memory, "record_types", name, [...at, "record_types", index]);
  for (const [index, name] of space.scope.entries())
    yield* dangling(memory, "scopes", name, [...at, "scope", index]);
  const needed = NEEDED_MODE[space.model];
  if (needed && !space.retrieval.modes.includes(needed))
    yield [
      [...at, "retrieval", "modes"],
      `lacks "${needed}", which a ${space.model} needs. Add it.`,
    ];
  if (space.model === "document" && space.constraints?.append_only)
    yield [
      [...at, "constraints", "append_only"],
      "cannot be true for a document. Remove it, or choose another model.",
    ];
}

function* triggerFaults(memory: Memory, { trigger }: Operation, at: FieldPath): Faults {
  if (!("space" in trigger)) return;
  yield* dangling(memory, "spaces", trigger.space, [...at, "space"]);
  if (trigger.type === "capacity" && !memory.spaces[trigger.space]?.capacity)
    yield [[...at, "space"], `names ${trigger.space}, which has no capacity. Give it one.`];
}

function* pairFaults(memory: Memory, { space, record_type }: Pair, at: FieldPath): Faults {
  yield* dangling(memory, "spaces", space, [...at, "space"]);
  if (!memory.spaces[space]?.record_types?.includes(record_type))
    yield [
      [...at, "record_type"],
      `names ${quoted(record_type)}, which the space ${space} does not take. Add it to that space's record_types.`,
    ];
}

function* operationFaults(memory: Memory, operation: Operation, at: FieldPath): Faults {
  if (operation.type === "delete") {
    for (const [index, { space }] of operation.targets.entries())
      yield* dangling(memory, "spaces", space, [...at, "targets", index, "space"]);
    return;
  }
  const { inputs, output } = operation;
  for (const [index, input] of inputs.entries())
    yield* pairFaults(memory, input, [...at, "inputs", index]);
  yield* pairFaults(memory, output, [...at, "output"]);
  if (operation.type === "transform" && inputs.length > 1)
    yield [[...at, "inputs"], "must have exactly one entry in a transform. Remove the others."];
  if (operation.output_mode !== "replace_input") return;
  if (inputs[0]?.space !== output.space || inputs[0].record_type !== output.record_type)
    yield [[...at, "output"], "must equal the input when output_mode is replace_input."];
  if (operation.source_handling !== "retain")
    yield [[...at, "source_handling"], 'must be "retain" when output_mode is replace_input.'];
}
