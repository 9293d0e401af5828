/** Checks what callers of `annals/agentpm` pass. */
import * as Predicate from "effect/Predicate";
import * as Schema from "effect/Schema";
import { Array as List, Boolean as Flag, Literals, Struct, optional } from "effect/Schema";
import type { Json, JsonObject } from "../domain/ports/memory-runtime.ts";
import { isPlainObject } from "../domain/values.ts";
import { INPUTS, Name, satisfying } from "../inputs.ts";
import type { Providers, WorkspaceOptions } from "./options.ts";

const having = <T>(...methods: string[]) =>
  satisfying<T>(`{ ${methods.join(", ")} }`, (value) =>
    methods.every(
      (name) => Predicate.hasProperty(value, name) && Predicate.isFunction(value[name]),
    ),
  );

const byId = <Kind extends keyof Providers>(...methods: string[]) =>
  optional(Schema.Record(Schema.String, having<NonNullable<Providers[Kind]>[string]>(...methods)));

const Count = Schema.Int.check(Schema.isGreaterThan(0));
const scopes = optional(Schema.Record(Schema.String, Name));
const { store, clock, limits } = INPUTS.open.fields;

export const ARGUMENTS = {
  workspace: Struct({
    root: optional(Name),
    config: optional(
      satisfying<string | JsonObject>(
        "a file's path, or what such a file holds",
        (value) => Schema.is(Name)(value) || isPlainObject(value),
      ),
    ),
    scopes,
    store,
    model: optional(
      satisfying<WorkspaceOptions["model"]>(
        "false, or { generate }",
        (value) => value === false || Schema.is(having("generate"))(value),
      ),
    ),
    generate: optional(
      satisfying<WorkspaceOptions["generate"]>("a function", Predicate.isFunction),
    ),
    providers: optional(
      Struct({
        memory: byId<"memory">("initialize", "read", "write", "count"),
        knowledge: byId<"knowledge">("initialize", "retrieve"),
        embeddings: byId<"embeddings">("initialize", "embed"),
        models: byId<"models">("generate"),
      }),
    ),
    clock,
    limits,
  }),
  preflight: Struct({ phase: optional(Name), scopes }),
  phaseId: Schema.UndefinedOr(Name),
  phase: Struct({ scopes, runDue: optional(Flag) }),
  count: Struct({ type: optional(Name) }),
  read: Struct({
    mode: optional(Literals(["key", "filter", "chronological", "full_text", "semantic"])),
    id: optional(Name),
    type: optional(Name),
    filter: optional(satisfying<JsonObject>("a plain object", isPlainObject)),
    query: optional(INPUTS.query),
    limit: optional(Count),
  }),
  write: Struct({
    // The limits and the package's schema say what it may be.
    content: optional(satisfying<Json>("a JSON value", () => true)),
    type: optional(Name),
    operation: optional(Literals(["create", "upsert", "update", "delete", "archive"])),
    id: optional(Name),
  }),
  export: Struct({ spaces: optional(List(Name)) }),
  vector: List(Schema.Finite),
  query: Struct({
    limit: optional(Count),
    threshold: optional(Schema.Finite),
    citations: optional(Flag),
  }),
};
