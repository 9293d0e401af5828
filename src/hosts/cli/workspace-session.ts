import { resolve } from "node:path";
import { type Layout, readWorkspace } from "../../adapters/agentpm/workspace/index.ts";
import { checkOutsidePackages } from "../../adapters/agentpm/workspace/installed.ts";
import { asModel } from "../../adapters/models/ai-sdk.ts";
import { openWorkspace, type PackageMemory, type Workspace } from "../../agentpm.ts";
import { loadInstalled, phasesIn, reachedBy } from "../../agentpm/catalogue.ts";
import { idleRoutesIn } from "../../agentpm/idle-routes.ts";
import { BLUEPRINTS, boundIn } from "../../agentpm/memory-packages.ts";
import type { Blueprint } from "../../domain/records/blueprint.ts";
import type { ScopeKeys } from "../../index.ts";
import type { Cli } from "./cli.ts";
import { misuse } from "./failure.ts";
import { writePrivate } from "./files/write-private.ts";
import { existingStore, requireStore, type Settings, settingsOf } from "./settings.ts";
import { askScopes } from "./terminal/ask-scopes.ts";
import type { WorkspaceFlags } from "./workspace-flags.ts";

/** Only `write` may make a store, and `adopt` needs one. `preflight` reads, and gives its own warnings. */
export type WorkspaceAccess = "preflight" | "read" | "write" | "adopt";

interface WorkspaceSession {
  readonly workspace: Workspace;
  /** Those that agent.json binds a Memory package to. */
  readonly phases: readonly string[];
  boundSpaces(this: void, blueprint: Blueprint): string[];
  /** Resolves to its size. Neither the store nor a package can be written over. */
  writeFile(this: void, file: string, contents: AsyncIterable<Uint8Array>): Promise<number>;
  /** A package in the phase. On a terminal, it first asks for any of `keysOf` that has no value. */
  memory(
    this: void,
    name: string,
    keysOf: (blueprint: Blueprint) => readonly string[],
  ): Promise<PackageMemory>;
}

export type WorkspaceWork = (session: WorkspaceSession) => Promise<void>;

export async function withWorkspaceSession(
  cli: Cli,
  access: WorkspaceAccess,
  { workspace: root = ".", config, phase }: WorkspaceFlags,
  work: WorkspaceWork,
): Promise<void> {
  const { flags, io } = cli;
  if (root.trim() === "") throw misuse("--workspace is empty. Give it a folder.");
  const layout = await readWorkspace(root, config);
  if (access !== "preflight") for (const warning of idleRoutesIn(layout)) cli.output.warn(warning);
  // ANNALS_STORE and the default scope are personal memory's, and mean nothing to a workspace.
  const settings = {
    ...settingsOf({ ...flags, store: flags.store ?? layout.stateDir }, io.env),
    isDefaultStore: flags.store === undefined,
  };
  if (access === "adopt") await requireStore(settings, "Check --workspace or --store.");

  const workspace = await openWorkspace({
    root,
    config,
    scopes: flags.scope,
    store:
      access === "read" || access === "preflight" ? await existingStore(settings) : settings.store,
    model: modelOf(cli, settings, layout),
  });

  const memory: WorkspaceSession["memory"] = async (name, keysOf) => {
    const start = async (scopes?: ScopeKeys) =>
      (await workspace.phase(phase, { scopes, runDue: false })).memory(name);
    // Nobody is asked about a package that is out of reach.
    await start();
    const blueprint = await loadInstalled(layout, BLUEPRINTS, name);
    const given = { ...layout.config.scopes, ...flags.scope };
    const missing = Object.entries(blueprint.scopes)
      .filter(([key]) => keysOf(blueprint).includes(key) && !Object.hasOwn(given, key))
      .map(([key, { description }]) => ({ key, description }));
    const answers = await askScopes(io, missing);
    const unanswered = missing.filter(({ key }) => !Object.hasOwn(answers, key));
    if (unanswered.length === 0) return start(answers);
    const wanted = unanswered.map(({ key }) => `--scope ${key}=VALUE`).join(" ");
    throw misuse(`${name} needs to know whose records these are. Add ${wanted}.`);
  };

  const bindings = layout.bindings.filter(({ kind }) => kind === "memory");
  const reached = reachedBy(bindings, phase);
  const boundSpaces = (blueprint: Blueprint) => boundIn(reached, blueprint, "spaces");
  const writeFile: WorkspaceSession["writeFile"] = async (file, contents) => {
    await checkOutsidePackages(layout.root, resolve(file), file);
    return writePrivate(file, contents, { signal: io.signal, storeFile: settings.storeFile });
  };

  // Closing ends whatever the command is waiting for. A fault in it is met again below.
  const interrupt = () => void workspace.close().catch(() => {});
  io.signal.addEventListener("abort", interrupt);
  try {
    io.signal.throwIfAborted();
    await work({ workspace, phases: phasesIn(bindings), memory, boundSpaces, writeFile });
  } finally {
    io.signal.removeEventListener("abort", interrupt);
    await workspace.close();
  }
}

/** `--model` overrides the config's model. ANNALS_MODEL only stands in where the config has none. */
function modelOf({ flags }: Cli, { learning }: Settings, { config }: Layout) {
  if (flags.model === undefined && (config.model || learning.obstacle)) return undefined;
  if (learning.obstacle) throw misuse(learning.obstacle);
  const { model } = learning.options;
  return model ? asModel(model) : false;
}
