/** Puts one Memory package through every space, mode and operation that it declares. */
import { isDeepStrictEqual } from "node:util";
import type { OperationResult, ReadOptions, Workspace } from "../../src/agentpm.ts";
import { type Blueprint, type Operation, spacesOf } from "../../src/domain/records/blueprint.ts";
import { durationMs } from "../../src/domain/records/encodings.ts";
import type { SimulatedClock } from "../../src/testing/simulated-clock.ts";
import { contentFor } from "./agentpm-content.ts";

/** Runs one step, which resolves to what it found, and throws if that is wrong. */
export type Check = (what: string, step: () => Promise<string>) => Promise<void>;

export function insist(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw new Error(otherwise);
}

export class MemoryTrial {
  readonly #workspace: Workspace;
  readonly #blueprint: Blueprint;
  readonly #clock: SimulatedClock;
  #written = 0;

  constructor(workspace: Workspace, blueprint: Blueprint, clock: SimulatedClock) {
    this.#workspace = workspace;
    this.#blueprint = blueprint;
    this.#clock = clock;
  }

  async run(check: Check): Promise<void> {
    for (const name of Object.keys(this.#blueprint.spaces))
      await check(`space ${name}`, () => this.#space(name));
    for (const [name, operation] of Object.entries(this.#blueprint.operations))
      await check(`operation ${name}`, () => this.#operation(name, operation));
  }

  /** Each step has a scope of its own, named after it. */
  async #start(step: string, runDue = false) {
    const keys = Object.keys(this.#blueprint.scopes);
    const scopes = Object.fromEntries(keys.map((key) => [key, `${key}-${step}`]));
    const phase = await this.#workspace.phase(undefined, { scopes, runDue });
    const { package: name, spaces, record_types } = this.#blueprint;
    const memory = phase.memory(name);
    const write = (space: string, type = spaces[space]!.record_types[0]!) => {
      const content = contentFor(record_types[type]!.schema, `sample ${++this.#written}`);
      return memory.write(space, { type, content });
    };
    return { memory, write, due: phase.operations.filter((one) => one.package === name) };
  }

  async #space(name: string): Promise<string> {
    const { retrieval, retention } = this.#blueprint.spaces[name]!;
    const { memory, write } = await this.#start(name);
    const { id, record } = await write(name);
    const filter = Object.fromEntries(Object.entries(Object(record?.content)).slice(0, 1));
    const reads = {
      key: { id },
      filter: { filter },
      chronological: {},
      full_text: { query: "sample" },
      semantic: { query: "sample" },
    } as Record<string, ReadOptions>;
    for (const mode of retrieval.modes) {
      const { records } = await memory.read(name, { mode, ...reads[mode] });
      insist(isDeepStrictEqual(records, [record]), `a ${mode} read did not give the record`);
    }
    const [shared] = (await memory.export({ spaces: [name] })).records;
    const [kept, all] = [shared, record].map((one) => Object.keys(Object(one?.content)).length);
    const found = `read by ${retrieval.modes.join(", ")}; exports ${kept} of ${all} fields`;
    if (!retention) return found;
    this.#clock.advance(durationMs(retention.ttl)!);
    insist((await memory.count(name)) === 0, "the record outlived its ttl");
    return `${found}; gone after ${retention.ttl}`;
  }

  async #operation(name: string, operation: Operation): Promise<string> {
    const runs: string[] = [];
    for (const round of ["first", "second"]) {
      const result = (await this.#setOff(name, operation)).find((one) => one.operation === name);
      insist(result?.status === "completed", `${round} run: ${result?.reason ?? "it never fired"}`);
      const { memory } = await this.#start(name);
      if (operation.type === "delete") {
        for (const { space } of operation.targets)
          insist((await memory.count(space)) === 0, `${space} is not empty`);
      } else insist((await memory.count(operation.output.space)) > 0, "there is no output");
      runs.push(`${result.sourceIds.length} in, ${result.outputIds.length} out`);
    }
    return `${operation.type} by ${operation.trigger.type}; ${runs.join("; then ")}`;
  }

  async #setOff(name: string, operation: Operation): Promise<readonly OperationResult[]> {
    const { trigger } = operation;
    const { memory, write } = await this.#start(name);
    const sources = operation.type === "delete" ? operation.targets : operation.inputs;
    const types = new Map(sources.map((one) => [one.space, Object(one).record_type as string]));
    const watched = "space" in trigger ? trigger.space : undefined;
    for (const space of spacesOf(operation))
      if (types.has(space) && space !== watched) await write(space, types.get(space));

    if (trigger.type === "external") return [await memory.run(name)];
    if (trigger.type === "interval") {
      this.#clock.advance(durationMs(trigger.every)!);
      return (await this.#start(name, true)).due;
    }
    const { capacity } = this.#blueprint.spaces[trigger.space]!;
    const limit = trigger.type === "record_count" ? trigger.threshold : capacity!.max_records;
    const results: OperationResult[] = [];
    for (let left = limit; left > 0 && !results.some((one) => one.operation === name); left--)
      results.push(...(await write(trigger.space, types.get(trigger.space))).operations);
    return results;
  }
}
