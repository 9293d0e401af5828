/** agentpm.harness.json, version 1. */
import { resolve } from "node:path";
import * as Schema from "effect/Schema";
import { Array as List, Literal, Literals, Struct, optional } from "effect/Schema";
import type { JsonObject } from "../../../domain/ports/memory-runtime.ts";
import { canonical } from "../../../domain/records/encodings.ts";
import { AnyObject, Count } from "../../../domain/wire/shapes.ts";
import { decodeJson, type FileRef, fileError } from "../files.ts";
import type { FieldPath } from "../files/errors.ts";
import { Positive, Text, textThat } from "../files/manifest.ts";
import { isSafeRelativePath } from "../files/paths.ts";
import { isWithin, NAME_PATTERN, readIfPresent, workspaceFile } from "./files.ts";

const CONFIG_NAME = "agentpm.harness.json";
const ID_PATTERN = /^[A-Za-z0-9._-]+$/;
const AN_ID = "an id made of letters, digits, dots, dashes and underscores";

const mapOf = <S extends Schema.Top>(entry: S) => optional(Schema.Record(Schema.String, entry));

const Id = textThat(AN_ID, (text) => ID_PATTERN.test(text));

const Implementation = Schema.Union([
  Struct({
    type: Literal("process"),
    command: Text,
    args: optional(List(Schema.String)),
    cwd: optional(textThat("a relative path inside the workspace", isSafeRelativePath)),
    // A value here may be a secret, so the message must not repeat it.
    env: optional(
      List(Schema.String).check(
        Schema.makeFilter(
          (names: readonly string[]) =>
            names.every((name) => /^[A-Za-z_]\w*$/.test(name)) ||
            "Expected the names of variables, without values",
        ),
      ),
    ),
    startup_timeout_ms: optional(Positive),
    request_timeout_ms: optional(Positive),
    restart: optional(Struct({ max_attempts: optional(Count), backoff_ms: optional(Count) })),
  }),
  Struct({ type: Literal("host"), request_timeout_ms: optional(Positive) }),
]).annotate({ expected: 'a "type" of process or host' });

const Registry = mapOf(Struct({ implementation: Implementation }));
const Routes = mapOf(Struct({ runtime: Id }));
/** The Harness's own business. */
const Tolerated = optional(Schema.Unknown);

const Settings = Struct({
  $schema: Tolerated,
  version: Literal(1),
  scopes: mapOf(Text),
  model: optional(Struct({ provider: Text, model: Text, options: optional(AnyObject) })),
  providers: optional(Struct({ embeddings: Registry, models: Registry })),
  runtime: optional(
    Struct({
      state_dir: optional(Text),
      limits: optional(
        Struct({
          max_memory_operation_repairs: optional(Count),
          max_steps: Tolerated,
          max_model_calls_per_phase: Tolerated,
          max_tool_calls_per_phase: Tolerated,
          max_actions_per_phase: Tolerated,
          max_tool_call_repairs: Tolerated,
          max_structured_output_repairs: Tolerated,
        }),
      ),
    }),
  ),
  memory: optional(
    Struct({
      runtimes: Registry,
      packages: Routes,
      local: optional(
        Struct({
          semantic: optional(Struct({ embedding_provider: Id, model: Text, dimensions: Positive })),
        }),
      ),
      write_review: optional(Struct({ points: List(Literals(["phase_end", "run_end"])) })),
    }),
  ),
  knowledge: optional(
    Struct({
      runtimes: Registry,
      packages: Routes,
      embedding_matches: optional(
        List(
          Struct({
            match: Struct({
              provider: Text,
              model: Text,
              dimensions: Positive,
              normalized: Schema.Boolean,
            }),
            embedding_provider: Id,
          }),
        ),
      ),
    }),
  ),
  hooks: Tolerated,
  mcp: Tolerated,
  approvals: Tolerated,
  trace: Tolerated,
  ui: Tolerated,
});

export type Config = typeof Settings.Type & { readonly file: FileRef };
export type Implementation = typeof Implementation.Type;

/** A path that is given starts at the working folder, and must exist. */
export async function readConfig(root: string, given?: string | JsonObject): Promise<Config> {
  if (typeof given === "object") return configOf(workspaceFile("config"), given);
  const file = workspaceFile(given === undefined ? resolve(root, CONFIG_NAME) : resolve(given));
  if (given === undefined) await checkNotLinkedOut(root, file);
  const json = await readIfPresent(file.path);
  if (json !== undefined) return configOf(file, json);
  if (given === undefined) return { version: 1, file };
  throw fileError(file, [], "is missing. Check the path.");
}

/** A config starts programs, so one from outside the workspace has to be asked for by name. */
async function checkNotLinkedOut(root: string, file: FileRef): Promise<void> {
  if (await isWithin(root, file.path)) return;
  throw fileError(
    file,
    [],
    `leads out of ${root} through a link. Put the file itself there, or name it as the config.`,
  );
}

function configOf(file: FileRef, json: unknown): Config {
  // Before the rest, which would call a later version's fields unknown.
  decodeJson(file, json, Struct({ version: Literal(1) }), { unknownFields: "ignore" });
  const settings = decodeJson(file, json, Settings);
  for (const [field, problem] of faultsOf(settings)) throw fileError(file, field, problem);
  return { ...settings, file };
}

function* faultsOf(settings: typeof Settings.Type): Generator<[FieldPath, string]> {
  const { providers, memory, knowledge } = settings;
  const A_NAME = "a name such as @owner/name, with no version";
  for (const [path, map = {}, pattern, expected] of [
    ["providers.embeddings", providers?.embeddings, ID_PATTERN, AN_ID],
    ["providers.models", providers?.models, ID_PATTERN, AN_ID],
    ["memory.runtimes", memory?.runtimes, ID_PATTERN, AN_ID],
    ["knowledge.runtimes", knowledge?.runtimes, ID_PATTERN, AN_ID],
    ["memory.packages", memory?.packages, NAME_PATTERN, A_NAME],
    ["knowledge.packages", knowledge?.packages, NAME_PATTERN, A_NAME],
  ] as const) {
    for (const key of Object.keys(map))
      if (!pattern.test(key)) yield [[...path.split("."), key], `is not ${expected}.`];
  }
  const matches = (knowledge?.embedding_matches ?? []).map(({ match }) => canonical(match));
  for (const [index, match] of matches.entries()) {
    if (matches.indexOf(match) < index)
      yield [["knowledge", "embedding_matches", index], "repeats an earlier match. Remove one."];
  }
}
