import type { OperationResult } from "../actors/lifecycle/index.ts";
import { checked, Name } from "../inputs.ts";
import type { Setting } from "./host.ts";
import { PackageKnowledge } from "./knowledge.ts";
import { PackageMemory } from "./memory.ts";

export type DueResult = OperationResult & { readonly package: string };

/** What one phase of an agent may reach, in one scope. It holds nothing that needs closing. */
export class Phase {
  readonly #setting: Setting;
  /** What came of the operations that were due as it started. */
  readonly operations: readonly DueResult[];

  /** @internal */
  constructor(setting: Setting, operations: readonly DueResult[]) {
    this.#setting = setting;
    this.operations = operations;
  }

  /** Takes `@owner/name`, and throws `not_bound` unless it is bound globally or to this phase. */
  memory(name: string): PackageMemory {
    const { host, phase } = this.#setting;
    host.memory.checkBound(checked(Name, name, "name"), phase);
    return new PackageMemory(this.#setting, name);
  }

  /** Like `memory`. */
  knowledge(name: string): PackageKnowledge {
    const { host, phase } = this.#setting;
    host.knowledge.checkBound(checked(Name, name, "name"), phase);
    return new PackageKnowledge(host, name);
  }
}
