import type { Bound, OperationResult } from "../actors/lifecycle/index.ts";
import { AnnalsError, messageOf } from "../domain/errors.ts";
import { notCompleted } from "../domain/lifecycle/result.ts";
import { narrowed } from "../domain/lifecycle/target.ts";
import { type Blueprint, operationOf, spaceOf } from "../domain/records/blueprint.ts";
import { defined, unique } from "../domain/values.ts";
import { checked, Name } from "../inputs.ts";
import { notBound } from "./catalogue.ts";
import { envelopeOf, type MemoryRecord, sharedOf, type SharedRecord } from "./envelope.ts";
import type { Setting } from "./host.ts";
import { ARGUMENTS } from "./inputs.ts";
import { boundIn, type Served } from "./memory-packages.ts";
import type { CountOptions, ReadOptions, RecordExportOptions, WriteInput } from "./options.ts";
import * as Requests from "./requests.ts";
import { usableModes, whyInoperable, whyUnresolved, whyUnusable } from "./support.ts";

export interface Found {
  records: MemoryRecord[];
  /** How many a semantic read left out, because they have no vector yet. Reading again makes more. */
  pending?: number | undefined;
}

export interface Written {
  id: string;
  /** Absent after a delete. */
  record?: MemoryRecord | undefined;
  /** What the write set off. One that failed leaves the write standing. */
  operations: OperationResult[];
  /** Why the record has no vector yet. */
  embeddingError?: string | undefined;
}

export interface RecordExport {
  package: string;
  version: string;
  records: SharedRecord[];
  /** Left out because no schema says what of them may be shared, as with a type that is not declared. */
  skipped?: { space: string; id: string; reason: string }[] | undefined;
}

/** A Memory package, as far as one phase may reach it, and in that phase's scope. */
export class PackageMemory {
  readonly #setting: Setting;
  readonly #name: string;

  /** @internal */
  constructor(setting: Setting, name: string) {
    this.#setting = setting;
    this.#name = name;
  }

  /**
   * @example
   * const { records } = await memory.read("notes", { filter: { tag: "travel" }, limit: 5 });
   */
  read(space: string, options: ReadOptions = {}): Promise<Found> {
    return this.#setting.host.call(async () => {
      const given = checked(ARGUMENTS.read, options, "options");
      const request = Requests.readRequest(await this.#target(space), given);
      const { runtime, descriptor, whyNotSemantic } = await this.#serve(space);
      if (!descriptor.retrieval_modes.includes(request.mode)) {
        const wayOut = (request.mode === "semantic" && whyNotSemantic) || "Use another mode.";
        const problem = `The runtime of ${this.#name} offers no ${request.mode} reads.`;
        throw new AnnalsError("unsupported", `${problem} ${wayOut}`);
      }
      const { records, vectors_pending: pending } = await runtime.read(request);
      return defined({
        records: records.map((record) => envelopeOf(record, request.scope)),
        pending: pending || undefined,
      });
    });
  }

  /**
   * Resolves once the operations that it sets off have ended.
   *
   * @example
   * const { id } = await memory.write("notes", { content: { text: "Aisle seat" } });
   * await memory.write("notes", { operation: "delete", id });
   */
  write(space: string, input: WriteInput): Promise<Written> {
    const { host, execution } = this.#setting;
    return host.call(async () => {
      const given = Requests.copyOf(checked(ARGUMENTS.write, input, "input"), host.limits);
      const request = Requests.writeRequest(await this.#target(space), given, execution);
      const served = await this.#serve(space);
      const written = await served.lifecycle.write(request, this.#runnable(served));
      return defined({
        id: written.record_id,
        record: written.record && envelopeOf(written.record, request.scope),
        operations: written.operations,
        embeddingError: written.semantic_embedding_error,
      });
    });
  }

  count(space: string, options: CountOptions = {}): Promise<number> {
    return this.#setting.host.call(async () => {
      const { type } = checked(ARGUMENTS.count, options, "options");
      const request = Requests.countRequest(await this.#target(space), type);
      return (await (await this.#serve(space)).runtime.count(request)).count;
    });
  }

  /** Runs an operation whose trigger is `external`. Its `status` says whether it completed. */
  run(operation: string): Promise<OperationResult> {
    const { host } = this.#setting;
    return host.call(async () => {
      const blueprint = await host.memory.load(this.#name);
      operationOf(blueprint, checked(Name, operation, "operation"));
      this.#checkBound(blueprint, "operations", operation);
      const served = await host.memory.serve(this.#name);
      const obstacle = whyInoperable(served, operation);
      if (obstacle) return notCompleted(operation, "unsupported", obstacle);
      return served.lifecycle.run(operation, this.#runnable(served));
    });
  }

  /** The active records, for sharing: without their scope, their provenance, or what `x-agentpm-shareable` bars. */
  export(options: RecordExportOptions = {}): Promise<RecordExport> {
    const { host } = this.#setting;
    return host.call(async () => {
      const { spaces } = checked(ARGUMENTS.export, options, "options");
      const blueprint = await host.memory.load(this.#name);
      const records: SharedRecord[] = [];
      const skipped: RecordExport["skipped"] = [];
      for (const space of unique(spaces ?? this.#bound(blueprint, "spaces"))) {
        const target = await this.#target(space);
        const { runtime, descriptor } = await this.#serve(space);
        const modes = usableModes(spaceOf(blueprint, space), descriptor);
        for (const record of (await runtime.read(Requests.listingRequest(target, modes))).records) {
          try {
            const shared = sharedOf(blueprint, record);
            if (shared) records.push(shared);
          } catch (error) {
            if (!(error instanceof AnnalsError)) throw error;
            skipped.push({ space, id: record.id, reason: error.message });
          }
        }
      }
      const version = blueprint.package_version;
      return { package: this.#name, version, records, ...(skipped.length > 0 && { skipped }) };
    });
  }

  /** @internal A package that is broken or down must not stop a phase from starting. */
  async runDue(): Promise<OperationResult[]> {
    const { host } = this.#setting;
    const blueprint = await host.memory.load(this.#name).catch(() => undefined);
    if (!blueprint) return [];
    const automatic = this.#declaredOperations(blueprint).filter(
      (name) => operationOf(blueprint, name).trigger.type !== "external",
    );
    if (automatic.length === 0) return [];
    try {
      const served = await host.memory.serve(this.#name);
      return await served.lifecycle.runDue(this.#runnable(served));
    } catch (error) {
      return automatic.map((name) => notCompleted(name, "failed", messageOf(error)));
    }
  }

  async #target(space: string): Promise<Requests.Target> {
    const { host, scopes } = this.#setting;
    const blueprint = await host.memory.load(this.#name);
    const keys = spaceOf(blueprint, checked(Name, space, "space")).scope;
    this.#checkBound(blueprint, "spaces", space);
    const unresolved = whyUnresolved(`The space ${space}`, keys, scopes);
    if (unresolved) throw new AnnalsError("not_bound", unresolved);
    const now = host.clock.now().getTime();
    return { blueprint, space, scope: narrowed(scopes, keys), now, limits: host.limits };
  }

  async #serve(space: string): Promise<Served> {
    const served = await this.#setting.host.memory.serve(this.#name);
    const obstacle = whyUnusable(served, space);
    if (obstacle) throw new AnnalsError("unsupported", obstacle);
    return served;
  }

  #runnable(served: Served): Bound {
    const operations = this.#declaredOperations(served.blueprint);
    const { scopes } = this.#setting;
    return { operations: operations.filter((name) => !whyInoperable(served, name)), scopes };
  }

  #declaredOperations(blueprint: Blueprint): string[] {
    const bound = this.#bound(blueprint, "operations");
    return bound.filter((name) => Object.hasOwn(blueprint.operations, name));
  }

  #bound(blueprint: Blueprint, part: "spaces" | "operations"): string[] {
    const { host, phase } = this.#setting;
    return boundIn(host.memory.reachedBy(phase), blueprint, part);
  }

  #checkBound(blueprint: Blueprint, part: "spaces" | "operations", name: string): void {
    if (this.#bound(blueprint, part).includes(name)) return;
    const { host, phase } = this.#setting;
    const elsewhere = host.memory.bindings.filter((binding) =>
      boundIn([binding], blueprint, part).includes(name),
    );
    throw notBound(`${name} of ${this.#name}`, phase, elsewhere);
  }
}
