/** Says what is ready, and why the rest is not. It reads no record and runs no operation. */
import type { Binding, Kind } from "../adapters/agentpm/workspace/agent.ts";
import { messageOf } from "../domain/errors.ts";
import type { ScopeKeys } from "../domain/keys.ts";
import type { RetrievalMode } from "../domain/ports/memory-runtime.ts";
import { type Blueprint, operationOf, scopeKeysOf, spaceOf } from "../domain/records/blueprint.ts";
import { quoted } from "../domain/text.ts";
import { defined } from "../domain/values.ts";
import { BUILT_IN, namesIn, phasesIn } from "./catalogue.ts";
import type { Host } from "./host.ts";
import { idleRoutesIn } from "./idle-routes.ts";
import { boundIn, type Served } from "./memory-packages.ts";
import { missingKeys, usableModes, whyInoperable, whyUnresolved, whyUnusable } from "./support.ts";

export interface Readiness {
  name: string;
  ready: boolean;
  /** Why it is not. */
  reason?: string | undefined;
}

export interface PackageReadiness extends Readiness {
  kind: "memory" | "knowledge";
  /** Absent if it could not be loaded. */
  version?: string | undefined;
  /** The id of its runtime, or `local`. */
  runtime: string;
  /** Those that are bound, if the package is ready. */
  spaces: (Readiness & { modes: RetrievalMode[] })[];
  operations: Readiness[];
}

export interface Preflight {
  /** Whether something is bound, and every package, space and operation is ready. */
  ok: boolean;
  packages: PackageReadiness[];
  /** The scope keys that still need a value. */
  missingScopes: { key: string; description: string }[];
  warnings: string[];
}

type Details = Partial<Pick<PackageReadiness, "spaces" | "operations">>;

export class PreflightCheck {
  readonly #host: Host;
  readonly #scopes: ScopeKeys;
  readonly #phase: string | undefined;
  readonly #missing = new Map<string, string>();
  readonly #warnings: string[] = [];

  constructor(host: Host, scopes: ScopeKeys, phase: string | undefined) {
    this.#host = host;
    this.#scopes = scopes;
    this.#phase = phase;
  }

  async run(): Promise<Preflight> {
    const kinds = ["memory", "knowledge"] as const;
    const packages = await Promise.all(
      kinds.flatMap((kind) =>
        namesIn(this.#bindings(kind)).map((name) => this.#package(kind, name)),
      ),
    );
    this.#warnings.push(...idleRoutesIn(this.#host.layout));
    this.#warnOfEmptyReach();
    const parts = packages.flatMap((one) => [one, ...one.spaces, ...one.operations]);
    return {
      ok: parts.length > 0 && parts.every(isReady),
      packages,
      missingScopes: [...this.#missing.keys()]
        .toSorted()
        .map((key) => ({ key, description: this.#missing.get(key)! })),
      warnings: this.#warnings.toSorted(),
    };
  }

  #bindings(kind: Kind): readonly Binding[] {
    const catalogue = this.#host[kind];
    return this.#phase === undefined ? catalogue.bindings : catalogue.reachedBy(this.#phase);
  }

  async #package(kind: Kind, name: string): Promise<PackageReadiness> {
    const catalogue = this.#host[kind];
    let version: string | undefined;
    const check = async (): Promise<Details> => {
      version = await catalogue.versionOf(name);
      if (kind === "memory") return this.#parts(await this.#host.memory.serve(name));
      await catalogue.serve(name);
      return {};
    };
    const details: Details & { reason?: string } = await check().catch((error: unknown) => ({
      reason: messageOf(error),
    }));
    const { spaces = [], operations = [], reason } = details;
    const runtime = catalogue.routeOf(name) ?? BUILT_IN;
    return defined({ kind, ...readiness(name, reason), version, runtime, spaces, operations });
  }

  async #parts(served: Served): Promise<Details> {
    const bound = (part: "spaces" | "operations") =>
      boundIn(this.#bindings("memory"), served.blueprint, part);
    return {
      spaces: bound("spaces").map((name) => this.#space(served, name)),
      operations: await Promise.all(
        bound("operations").map(async (name) =>
          readiness(name, await this.#whyNotRun(served, name).catch(messageOf)),
        ),
      ),
    };
  }

  #space(served: Served, name: string): PackageReadiness["spaces"][number] {
    const { blueprint, descriptor, whyNotSemantic } = served;
    if (!Object.hasOwn(blueprint.spaces, name))
      return { ...readiness(name, `${blueprint.package} has no such space.`), modes: [] };
    const space = spaceOf(blueprint, name);
    const unresolved = this.#whyUnresolved(blueprint, space.scope);
    const modes = usableModes(space, descriptor);
    for (const mode of space.retrieval.modes.filter((one) => !modes.includes(one))) {
      const why = (mode === "semantic" && whyNotSemantic) || "Its runtime does not offer them.";
      this.#warnings.push(`${name} of ${blueprint.package} has no ${mode} reads. ${why}`);
    }
    return { ...readiness(name, whyUnusable(served, name) ?? unresolved), modes };
  }

  async #whyNotRun(served: Served, name: string): Promise<string | undefined> {
    const { blueprint, lifecycle } = served;
    const operation = operationOf(blueprint, name);
    const unresolved = this.#whyUnresolved(blueprint, scopeKeysOf(blueprint, operation));
    return (
      whyInoperable(served, name) ??
      (operation.type === "delete" ? undefined : await this.#host.generation.obstacle()) ??
      lifecycle.whyUnsupported(name) ??
      unresolved
    );
  }

  #whyUnresolved({ scopes }: Blueprint, keys: readonly string[]): string | undefined {
    for (const key of missingKeys(keys, this.#scopes))
      this.#missing.set(key, scopes[key]!.description);
    return whyUnresolved("It", keys, this.#scopes);
  }

  /** Only the agent's loop lists its phases, so one that binds nothing may still be real. */
  #warnOfEmptyReach(): void {
    const { root, bindings } = this.#host.layout;
    const phases = phasesIn(bindings);
    if (bindings.length === 0) this.#warnings.push(`No package is bound in ${root}.`);
    else if (this.#phase !== undefined && !phases.includes(this.#phase)) {
      const others = phases.length > 0 ? ` Phases with packages: ${phases.join(", ")}.` : "";
      this.#warnings.push(`No package is bound to the phase ${quoted(this.#phase)}.${others}`);
    }
  }
}

const readiness = (name: string, reason: string | undefined): Readiness =>
  defined({ name, ready: reason === undefined, reason });

const isReady = ({ ready }: Readiness): boolean => ready;
