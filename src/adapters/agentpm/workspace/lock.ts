/** Which versions agent.lock pins. */
import { join } from "node:path";
import * as Schema from "effect/Schema";
import { Struct, optional } from "effect/Schema";
import { quoted } from "../../../domain/text.ts";
import { decodeJson, fileError } from "../files.ts";
import { Version } from "../files/manifest.ts";
import type { Kind } from "./agent.ts";
import { readIfPresent, workspaceFile } from "./files.ts";

const Keys = optional(Schema.Array(Schema.String));

const LockFile = Struct({
  lockfile_version: Schema.Int,
  packages: optional(
    Schema.Record(
      Schema.String,
      Struct({ kind: Schema.String, name: Schema.String, version: Version }),
    ),
  ),
  roots: optional(Schema.Record(Schema.String, Struct({ memory: Keys, knowledge: Keys }))),
});

export type Lock = typeof LockFile.Type;

export async function readLock(root: string): Promise<Lock | undefined> {
  const file = workspaceFile(join(root, "agent.lock"));
  const json = await readIfPresent(file.path);
  if (json === undefined) return undefined;
  const lock = decodeJson(file, json, LockFile, { unknownFields: "ignore" });
  // An entry that is not found by its kind and name would silently pin nothing.
  for (const [key, { kind, name, version }] of Object.entries(lock.packages ?? {})) {
    const described = `${kind}:${name}@${version}`;
    if (!/^(memory|knowledge):/.test(key) || key === described) continue;
    const problem = `describes ${quoted(described)}, unlike its key. Run "agentpm install".`;
    throw fileError(file, ["packages", key], problem);
  }
  return lock;
}

/** Other agents in the lock may use other versions, so the workspace's own agent has the first word. */
export function lockedVersions(lock: Lock | undefined, kind: Kind, name: string): string[] {
  const entries = Object.entries(lock?.packages ?? {}).filter(
    ([, entry]) => entry.kind === kind && entry.name === name,
  );
  const own = entries.filter(([key]) => lock?.roots?.["local:agent"]?.[kind]?.includes(key));
  return (own.length > 0 ? own : entries).map(([, { version }]) => version);
}
