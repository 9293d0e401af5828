/** Joins each Memory package to its runtime. One that is mapped elsewhere is never served locally. */
import { Lifecycle, type LifecycleOptions } from "../actors/lifecycle/index.ts";
import { loadBlueprint } from "../adapters/agentpm/blueprints/index.ts";
import type { Binding } from "../adapters/agentpm/workspace/agent.ts";
import type { Layout } from "../adapters/agentpm/workspace/index.ts";
import type * as Wire from "../domain/ports/memory-runtime.ts";
import { type Blueprint, boundSpace, spacesOf } from "../domain/records/blueprint.ts";
import { unique } from "../domain/values.ts";
import { checkAttested } from "./attestation.ts";
import { Catalogue, type Reader } from "./catalogue.ts";
import { onceEach } from "./lifetime.ts";
import type { Local } from "./local.ts";
import type { Registry } from "./registry.ts";

export const BLUEPRINTS: Reader<Blueprint> = {
  kind: "memory",
  load: loadBlueprint,
  versionOf: (blueprint) => blueprint.package_version,
};

export interface Served {
  readonly blueprint: Blueprint;
  readonly runtime: Wire.MemoryRuntime;
  readonly descriptor: Wire.MemoryDescriptor;
  readonly lifecycle: Lifecycle;
  readonly whyNotSemantic?: string | undefined;
}

type Operating = Pick<
  LifecycleOptions,
  "clock" | "generate" | "declare" | "whyNoGenerator" | "replyMs" | "signal"
>;

export class MemoryPackages extends Catalogue<Blueprint> {
  readonly #connect: (route: string | undefined) => Promise<Served[]>;

  constructor(layout: Layout, registry: Registry, local: Local, operating: Operating) {
    super(layout, BLUEPRINTS, registry);
    const maxRepairs = layout.config.runtime?.limits?.max_memory_operation_repairs ?? 2;

    this.#connect = onceEach(async (route: string | undefined) => {
      const blueprints = await this.soundOn(route);
      const reached =
        route === undefined
          ? await local.runtimeFor(blueprints)
          : { runtime: await registry.get("memory", route) };
      const { runtime } = reached;
      const { descriptor, packages } = await runtime.initialize(
        blueprints.flatMap((blueprint) => spacesToAnnounce(blueprint, this.bindings)),
      );
      const claims = blueprints.map((one) => ({ ...one, version: one.package_version }));
      if (route !== undefined) checkAttested(route, claims, packages);
      return blueprints.map((blueprint) => ({
        ...reached,
        blueprint,
        descriptor,
        lifecycle: new Lifecycle({ ...operating, blueprint, runtime, descriptor, maxRepairs }),
      }));
    });
  }

  async serve(name: string): Promise<Served> {
    const blueprint = await this.load(name);
    const all = await this.#connect(this.routeOf(name));
    return all.find((served) => served.blueprint === blueprint)!;
  }
}

/** What the bindings name of a package, whether or not it declares them. */
export const boundIn = (
  bindings: readonly Binding[],
  blueprint: Blueprint,
  part: "spaces" | "operations",
): string[] =>
  unique(
    bindings
      .filter((binding) => binding.package === blueprint.package)
      .flatMap(({ [part]: names }) => (names === "all" ? Object.keys(blueprint[part]) : names)),
  );

/** A runtime must also know the spaces that only an operation reaches. */
const spacesToAnnounce = (blueprint: Blueprint, bindings: readonly Binding[]): Wire.BoundSpace[] =>
  bindings.flatMap((binding) => {
    const operations = boundIn([binding], blueprint, "operations");
    const operated = Object.entries(blueprint.operations).flatMap(([name, operation]) => {
      if (!operations.includes(name)) return [];
      const cascades = operation.type === "delete" && operation.cascade_derived_records;
      return cascades ? Object.keys(blueprint.spaces) : spacesOf(operation);
    });
    const place = binding.phase === undefined ? "global" : `phase:${binding.phase}`;
    return unique([...boundIn([binding], blueprint, "spaces"), ...operated])
      .filter((name) => Object.hasOwn(blueprint.spaces, name))
      .map((name) => boundSpace(blueprint, name, place));
  });
