/** The bound packages of one kind: where each is installed, and which runtime serves it. */
import { fileError } from "../adapters/agentpm/files.ts";
import type { Binding, Kind } from "../adapters/agentpm/workspace/agent.ts";
import { type Layout, locate } from "../adapters/agentpm/workspace/index.ts";
import { AnnalsError } from "../domain/errors.ts";
import { quoted } from "../domain/text.ts";
import { unique } from "../domain/values.ts";
import { own, type Registry } from "./registry.ts";

export const BUILT_IN = "local";

export interface Reader<Package> {
  readonly kind: Kind;
  /** Verifies the package too. */
  load(folder: string, name: string): Promise<Package>;
  versionOf(loaded: Package): string;
}

export async function loadInstalled<Package>(
  layout: Layout,
  reader: Reader<Package>,
  name: string,
): Promise<Package> {
  const { folder, version } = await locate(layout, reader.kind, name);
  const loaded = await reader.load(folder, name);
  if (reader.versionOf(loaded) === version) return loaded;
  const problem = `is ${reader.versionOf(loaded)}, in the folder of ${version}. Install the package again.`;
  throw fileError({ root: folder, path: "agent.json" }, ["version"], problem);
}

export class Catalogue<Package> {
  readonly #layout: Layout;
  readonly #reader: Reader<Package>;
  readonly #registry: Registry;
  readonly #loads = new Map<string, Promise<Package>>();
  readonly bindings: readonly Binding[];

  constructor(layout: Layout, reader: Reader<Package>, registry: Registry) {
    this.#layout = layout;
    this.#registry = registry;
    this.#reader = reader;
    this.bindings = layout.bindings.filter(({ kind }) => kind === reader.kind);
  }

  reachedBy(phase: string | undefined): Binding[] {
    return reachedBy(this.bindings, phase);
  }

  /** Throws `not_bound` unless the phase reaches the package. */
  checkBound(name: string, phase: string | undefined): void {
    if (namesIn(this.reachedBy(phase)).includes(name)) return;
    const elsewhere = this.bindings.filter((binding) => binding.package === name);
    const what = `The ${this.#reader.kind} package ${quoted(name)}`;
    if (elsewhere.length > 0) throw notBound(what, phase, elsewhere);
    const known = namesIn(this.bindings).join(", ") || "none";
    const message = `${what} is not bound in ${this.#layout.root}, which has ${known}.`;
    throw new AnnalsError("not_bound", message);
  }

  /** A package is read once, so a runtime and its host never differ about it. */
  load(name: string): Promise<Package> {
    if (!this.#loads.has(name))
      this.#loads.set(name, loadInstalled(this.#layout, this.#reader, name));
    return this.#loads.get(name)!;
  }

  async versionOf(name: string): Promise<string> {
    return this.#reader.versionOf(await this.load(name));
  }

  /** Nothing, for the built-in runtime. */
  routeOf(name: string): string | undefined {
    const { kind } = this.#reader;
    const route = own(this.#layout.config[kind]?.packages, name)?.runtime;
    return route === BUILT_IN && !this.#registry.has(kind, route) ? undefined : route;
  }

  protected async soundOn(route: string | undefined): Promise<Package[]> {
    const names = namesIn(this.bindings).filter((name) => this.routeOf(name) === route);
    const loads = await Promise.allSettled(names.map((name) => this.load(name)));
    return loads.flatMap((load) => (load.status === "fulfilled" ? [load.value] : []));
  }
}

/** The global bindings, and the phase's own. */
export const reachedBy = (bindings: readonly Binding[], phase: string | undefined): Binding[] =>
  bindings.filter((binding) => (binding.phase ?? phase) === phase);

export const namesIn = (bindings: readonly Binding[]): string[] =>
  unique(bindings.map((binding) => binding.package));

export const phasesIn = (bindings: readonly Binding[]): string[] =>
  unique(bindings.flatMap(({ phase }) => phase ?? []));

export function notBound(what: string, phase: string | undefined, elsewhere: readonly Binding[]) {
  const here = phase === undefined ? "globally" : `to the phase ${quoted(phase)}`;
  const phases = phasesIn(elsewhere);
  const wayOut =
    phases.length > 0
      ? `It is bound to the phase ${phases.join(" and ")}.`
      : "Add it to the bindings of agent.json.";
  return new AnnalsError("not_bound", `${what} is not bound ${here}. ${wayOut}`);
}
