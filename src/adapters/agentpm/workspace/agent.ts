/** What an Agent's agent.json says of Memory and Knowledge. The rest of it is left to the Harness. */
import { join } from "node:path";
import * as Schema from "effect/Schema";
import { Array as List, Struct, optional } from "effect/Schema";
import { decodeJson, type FileRef, fileError } from "../files.ts";
import { textThat } from "../files/manifest.ts";
import { NAME_PATTERN, PackageName, readIfPresent, workspaceFile } from "./files.ts";

export type Kind = "memory" | "knowledge";

interface Dependency {
  readonly name: string;
  /** It may lack its last number. */
  readonly version?: string | undefined;
}

function dependencyOf(reference: string | Dependency): Dependency {
  if (typeof reference !== "string") return reference;
  const [name = "", version] = reference.split(/(?<=.)@/, 2);
  return { name, version };
}

const References = optional(
  List(
    Schema.Union([
      textThat("a package such as @owner/name@1.0.0", (text) =>
        NAME_PATTERN.test(dependencyOf(text).name),
      ),
      Struct({ name: PackageName, version: optional(Schema.String) }),
    ]),
  ),
);

const Names = optional(List(Schema.String));
const Tolerated = optional(Schema.Unknown);

const Bound = Struct({
  memory: optional(List(Struct({ package: PackageName, spaces: Names, operations: Names }))),
  knowledge: optional(List(PackageName)),
  tools: Tolerated,
  skills: Tolerated,
  profiles: Tolerated,
});

const Bindings = Struct({
  global: optional(Bound),
  phases: optional(Schema.Record(Schema.String, Bound)),
  mcp: Tolerated,
  consumer_context: Tolerated,
});

const Manifest = Struct({
  kind: Schema.Literal("agent"),
  memory: References,
  knowledge: References,
  bindings: Tolerated,
});

/** One package, as bound globally or to one phase. */
export interface Binding {
  readonly kind: Kind;
  readonly package: string;
  readonly phase?: string | undefined;
  readonly spaces: readonly string[] | "all";
  readonly operations: readonly string[] | "all";
}

export interface Agent {
  readonly dependencies: Readonly<Record<Kind, readonly Dependency[]>>;
  /** Absent if it has no `bindings`. */
  readonly bindings: readonly Binding[] | undefined;
}

export async function readAgent(root: string): Promise<Agent | undefined> {
  const file = workspaceFile(join(root, "agent.json"));
  const json = await readIfPresent(file.path);
  if (json === undefined) return undefined;
  const manifest = decodeJson(file, json, Manifest, { unknownFields: "ignore" });
  const dependencies = {
    memory: (manifest.memory ?? []).map(dependencyOf),
    knowledge: (manifest.knowledge ?? []).map(dependencyOf),
  };
  if (manifest.bindings === undefined) return { dependencies, bindings: undefined };

  const { bindings } = decodeJson(
    file,
    { bindings: manifest.bindings },
    Struct({ bindings: Bindings }),
  );
  const all = [[undefined, bindings.global], ...Object.entries(bindings.phases ?? {})] as const;
  return {
    dependencies,
    bindings: all.flatMap(([phase, bound = {}]) => bindingsIn(file, dependencies, bound, phase)),
  };
}

function bindingsIn(
  file: FileRef,
  dependencies: Agent["dependencies"],
  { memory = [], knowledge = [] }: typeof Bound.Type,
  phase: string | undefined,
): Binding[] {
  const place = phase === undefined ? ["global"] : ["phases", phase];
  const bind = (kind: Kind, entry: (typeof memory)[number], index: number): Binding => {
    const { package: name, spaces = [], operations = [] } = entry;
    if (dependencies[kind].some((dependency) => dependency.name === name))
      return { kind, package: name, phase, spaces, operations };
    const problem = `names ${name}, which is no dependency. Add it to the top-level "${kind}".`;
    throw fileError(file, ["bindings", ...place, kind, index], problem);
  };
  return [
    ...memory.map((entry, index) => bind("memory", entry, index)),
    ...knowledge.map((name, index) => bind("knowledge", { package: name }, index)),
  ];
}
