import { resolve } from "node:path";
import { readWorkspace } from "../adapters/agentpm/workspace/index.ts";
import { checkOutsidePackages } from "../adapters/agentpm/workspace/installed.ts";
import { isFolder } from "../adapters/servers/address.ts";
import type { Annals } from "../annals.ts";
import { checked } from "../inputs.ts";
import { namesIn } from "./catalogue.ts";
import { Host } from "./host.ts";
import { ARGUMENTS } from "./inputs.ts";
import { PackageMemory } from "./memory.ts";
import type { PhaseOptions, PreflightOptions, WorkspaceOptions } from "./options.ts";
import { type DueResult, Phase } from "./phase.ts";
import { type Preflight, PreflightCheck } from "./preflight.ts";

/**
 * Reads a workspace's config, agent and lock. Packages, providers and the store wait until they are needed.
 *
 * @example
 * await using workspace = await openWorkspace({ root: "./agent" });
 * const phase = await workspace.phase("remember", { scopes: { user: "ana" } });
 * await phase.memory("@acme/notes").write("notes", { content: { text: "Aisle seat" } });
 */
export async function openWorkspace(given: WorkspaceOptions = {}): Promise<Workspace> {
  const options = checked(ARGUMENTS.workspace, given, "options");
  const { root = ".", config, store } = options;
  const layout = await readWorkspace(root, config);
  if (typeof store === "string" && isFolder(store))
    await checkOutsidePackages(layout.root, resolve(store), "The store");
  return new Workspace(new Host(layout, options));
}

/** The AgentPM packages of one folder, for any number of users. Get one from `openWorkspace`. */
export class Workspace implements AsyncDisposable {
  readonly #host: Host;

  /** @internal */
  constructor(host: Host) {
    this.#host = host;
  }

  /** Verifies each bound package and starts its runtime. What is unavailable is reported, not thrown. */
  preflight(options: PreflightOptions = {}): Promise<Preflight> {
    const host = this.#host;
    return host.call(async () => {
      const { phase, scopes } = checked(ARGUMENTS.preflight, options, "options");
      return new PreflightCheck(host, { ...host.scopes, ...scopes }, phase).run();
    });
  }

  /** Starts a phase, and runs its operations that are due. Without an id, it has only the global bindings. */
  phase(id?: string, options: PhaseOptions = {}): Promise<Phase> {
    const host = this.#host;
    return host.call(async () => {
      const phase = checked(ARGUMENTS.phaseId, id, "id");
      const { scopes, runDue = true } = checked(ARGUMENTS.phase, options, "options");
      const execution = {
        run_id: host.runId,
        phase_execution_id: crypto.randomUUID(),
        phase_id: phase ?? "global",
      };
      const setting = { host, phase, scopes: { ...host.scopes, ...scopes }, execution };
      const operations: DueResult[] = [];
      for (const name of runDue ? namesIn(host.memory.reachedBy(phase)) : []) {
        const results = await new PackageMemory(setting, name).runDue();
        operations.push(...results.map((result) => ({ package: name, ...result })));
      }
      return new Phase(setting, operations);
    });
  }

  /**
   * The engine beneath the built-in runtime, to audit, back up, replay and erase. It closes with the workspace.
   *
   * @example
   * await (await workspace.annals()).forgetScopes({ user: "ana" });
   */
  annals(): Promise<Annals> {
    return this.#host.call(() => this.#host.local.annals());
  }

  /** Stops the providers' processes. An operation that is cut short changes nothing, and stays due. */
  close(): Promise<void> {
    return this.#host.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
