/** What the files of a workspace say. Reading them starts nothing and writes nothing. */
import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { AnnalsError } from "../../../domain/errors.ts";
import type { JsonObject } from "../../../domain/ports/memory-runtime.ts";
import { quoted } from "../../../domain/text.ts";
import { type Agent, type Binding, type Kind, readAgent } from "./agent.ts";
import { type Config, readConfig } from "./config.ts";
import { NAME_PATTERN } from "./files.ts";
import { checkOutsidePackages, folderOf, installedNames, installedVersions } from "./installed.ts";
import { type Lock, lockedVersions, readLock } from "./lock.ts";

export interface Layout {
  readonly root: string;
  readonly config: Config;
  readonly stateDir: string;
  readonly bindings: readonly Binding[];
  readonly agent: Agent | undefined;
  readonly lock: Lock | undefined;
}

export async function readWorkspace(folder: string, given?: string | JsonObject): Promise<Layout> {
  const root = resolve(folder);
  if (!(await stat(root).catch(() => undefined))?.isDirectory())
    throw new AnnalsError("invalid_input", `There is no workspace folder at ${root}.`);
  const config = await readConfig(root, given);
  const stateDir = resolve(root, config.runtime?.state_dir ?? ".agentpm-state");
  await checkOutsidePackages(root, stateDir, `${config.file.path}: runtime.state_dir`);
  const [agent, lock] = [await readAgent(root), await readLock(root)];
  const bindings = agent?.bindings ?? (await impliedBindings(root, agent));
  return { root, config, stateDir, bindings, agent, lock };
}

/** Operations change records unasked, so an Agent that binds none gets none, as in the Harness. */
async function impliedBindings(root: string, agent: Agent | undefined): Promise<Binding[]> {
  const bindings: Binding[] = [];
  for (const kind of ["memory", "knowledge"] as const) {
    const names =
      agent?.dependencies[kind].map(({ name }) => name) ?? (await installedNames(root, kind));
    for (const name of names)
      bindings.push({ kind, package: name, spaces: "all", operations: agent ? [] : "all" });
  }
  return bindings;
}

/** Each version has its own records, so one is never guessed. */
export async function locate({ root, agent, lock }: Layout, kind: Kind, name: string) {
  if (!NAME_PATTERN.test(name))
    throw new AnnalsError(
      "invalid_input",
      `${quoted(name)} is not a name such as @owner/name, with no version.`,
    );
  const refusal = (reason: string) => new AnnalsError("package_unavailable", reason);
  const wanted = agent?.dependencies[kind].find((dependency) => dependency.name === name)?.version;
  const fits = (version: string) =>
    wanted === undefined || version === wanted || version.startsWith(`${wanted}.`);

  const installed = await installedVersions(root, kind, name);
  const locked = lockedVersions(lock, kind, name);
  if (locked.length > 0 && !locked.some(fits)) {
    throw refusal(
      `agent.json wants ${name} ${wanted}, and agent.lock has ${locked.join(", ")}. Run "agentpm install".`,
    );
  }
  const candidates = (locked.length > 0 ? locked : installed).filter(fits);
  const [version = wanted] = candidates;
  if (candidates.length > 1) {
    throw refusal(
      `${name} could be ${candidates.join(" or ")}. Pin one version in agent.json or agent.lock.`,
    );
  }
  const folder = folderOf(root, kind, name, version);
  if (version !== undefined && installed.includes(version)) return { folder, version };
  throw refusal(`${name} is not installed at ${folder}. Run "agentpm install".`);
}
