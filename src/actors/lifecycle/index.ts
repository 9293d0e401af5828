import { AnnalsError, closed } from "../../domain/errors.ts";
import { canonicalJson, type ScopeKeys } from "../../domain/keys.ts";
import type { Generate, SourceRecord } from "../../domain/lifecycle/generate.ts";
import { notCompleted, type OperationResult } from "../../domain/lifecycle/result.ts";
import { type Target, narrowed, whyUnsupported } from "../../domain/lifecycle/target.ts";
import { isSetOffBy } from "../../domain/lifecycle/triggers.ts";
import type { WriteRequest, WriteResult } from "../../domain/ports/memory-runtime.ts";
import {
  type Blueprint,
  type Operation,
  operationOf,
  scopeKeysOf,
} from "../../domain/records/blueprint.ts";
import { runOperation } from "./machine.ts";
import { Steps, type Surroundings } from "./steps.ts";

export type { Generate, GenerateRequest, SourceRecord } from "../../domain/lifecycle/generate.ts";
export type { OperationResult } from "../../domain/lifecycle/result.ts";

export interface LifecycleOptions extends Surroundings {
  readonly blueprint: Blueprint;
  readonly generate?: Generate | undefined;
  /** Puts a call to a remote `generate` on record. If it rejects, the call is not made. */
  readonly declare?:
    | ((target: Target, sources: readonly SourceRecord[]) => Promise<void>)
    | undefined;
  /** Given when a model is configured, but cannot be used. */
  readonly whyNoGenerator?: string | undefined;
  /** How often content that breaks its contract is asked for again. */
  readonly maxRepairs: number;
  /** How long each call of `generate` may take. */
  readonly replyMs: number;
  /** Ends whatever is being generated, and leaves its trigger due. */
  readonly signal: AbortSignal;
}

export interface Bound {
  /** The only ones that may run. */
  readonly operations: readonly string[];
  /** All trusted values. */
  readonly scopes: ScopeKeys;
}

/** Runs one package's operations over any MemoryRuntime. An operation that fails is a result, not a rejection. */
export class Lifecycle {
  readonly #options: LifecycleOptions;
  /** The last run in line, for each operation and scope. */
  readonly #lines = new Map<string, Promise<unknown>>();

  constructor(options: LifecycleOptions) {
    this.#options = options;
  }

  whyUnsupported(operation: string): string | undefined {
    const { blueprint, descriptor, generate, whyNoGenerator } = this.#options;
    const declared = operationOf(blueprint, operation);
    return whyUnsupported(declared, descriptor, generate !== undefined, whyNoGenerator);
  }

  /** Relieves the space if it is full, writes, and runs what the write sets off. */
  async write(
    request: WriteRequest,
    bound: Bound,
  ): Promise<WriteResult & { operations: OperationResult[] }> {
    const { runtime } = this.#options;
    const scopes = { ...bound.scopes, ...request.scope };
    const setOff = (...types: Operation["trigger"]["type"][]) =>
      this.#among(
        bound,
        (operation) =>
          types.includes(operation.trigger.type) && isSetOffBy(operation, request.space),
      );

    if (request.operation === "create" || request.operation === "upsert")
      for (const name of setOff("record_count", "capacity")) await this.#rearm(name, scopes);

    let relief: OperationResult[] = [];
    const written = await runtime.write(request).catch(async (error: unknown) => {
      if (!isFull(error) || setOff("capacity").length === 0) throw error;
      relief = await this.#runEach(setOff("capacity"), scopes);
      return runtime.write(request).catch((again: unknown) => {
        throw isFull(again) ? unrelieved(again, relief) : again;
      });
    });
    const after = await this.#runEach(setOff("record_count", "capacity", "interval"), scopes);
    return { ...written, operations: [...relief, ...after] };
  }

  /** Counts are checked as well as intervals, since a crash may have come between a write and its trigger. */
  async runDue(bound: Bound): Promise<OperationResult[]> {
    if (this.#options.signal.aborted) throw closed();
    const automatic = this.#among(bound, ({ trigger }) => trigger.type !== "external");
    return this.#runEach(automatic, bound.scopes);
  }

  async run(operation: string, bound: Bound): Promise<OperationResult> {
    const { blueprint, signal } = this.#options;
    if (signal.aborted) throw closed();
    const { trigger } = operationOf(blueprint, operation);
    if (!bound.operations.includes(operation)) {
      throw new AnnalsError(
        "not_bound",
        `${operation} is not bound here. Add it to the operations of the binding of ${blueprint.package}.`,
      );
    }
    if (trigger.type !== "external") {
      throw new AnnalsError(
        "constraint_violation",
        `${operation} runs when its ${trigger.type} trigger fires. Only an external operation can be asked for.`,
      );
    }
    const unresolved = this.#whyUnresolved(operation, bound.scopes);
    if (unresolved) throw new AnnalsError("not_bound", unresolved);
    const [result] = await this.#runEach([operation], bound.scopes);
    return result!;
  }

  /** In the order of the manifest. */
  #among({ operations }: Bound, isWanted: (operation: Operation) => boolean): string[] {
    return Object.entries(this.#options.blueprint.operations)
      .filter(([name, operation]) => operations.includes(name) && isWanted(operation))
      .map(([name]) => name);
  }

  async #runEach(names: readonly string[], scopes: ScopeKeys): Promise<OperationResult[]> {
    const results: OperationResult[] = [];
    for (const name of names) {
      const result = this.#obstacle(name, scopes) ?? (await this.#runOne(name, scopes));
      if (result) results.push(result);
    }
    return results;
  }

  #runOne(name: string, scopes: ScopeKeys): Promise<OperationResult | undefined> {
    const { generate: undeclared, declare, maxRepairs, replyMs, signal } = this.#options;
    const steps = this.#steps(name, scopes);
    const generate: Generate | undefined =
      undeclared &&
      (async (request) => {
        if (declare) await declare(steps.target, request.sources);
        return undeclared(request);
      });
    return this.#inTurn(steps, () =>
      runOperation({ steps, generate, maxRepairs, replyMs, signal }),
    );
  }

  /** Expiry lowers a count unseen, and the write that is coming would hide that it ever fell. */
  async #rearm(name: string, scopes: ScopeKeys): Promise<void> {
    if (this.#obstacle(name, scopes)) return;
    const steps = this.#steps(name, scopes);
    try {
      if (await steps.isDisarmed()) await this.#inTurn(steps, () => steps.rearm());
    } catch {
      // No trigger may stop a write. The check that follows the write reports a fault that lasts.
    }
  }

  #obstacle(name: string, scopes: ScopeKeys): OperationResult | undefined {
    const unsupported = this.whyUnsupported(name);
    if (unsupported) return notCompleted(name, "unsupported", unsupported);
    const unresolved = this.#whyUnresolved(name, scopes);
    return unresolved ? notCompleted(name, "skipped", unresolved) : undefined;
  }

  #whyUnresolved(name: string, scopes: ScopeKeys): string | undefined {
    const { blueprint } = this.#options;
    const missing = scopeKeysOf(blueprint, operationOf(blueprint, name)).filter(
      (key) => !Object.hasOwn(scopes, key) || !scopes[key],
    );
    if (missing.length === 0) return undefined;
    return `${name} needs a value for the scope ${missing.join(" and ")}. Give one with the other scopes.`;
  }

  #steps(name: string, scopes: ScopeKeys): Steps {
    const { blueprint } = this.#options;
    const operation = operationOf(blueprint, name);
    const scope = narrowed(scopes, scopeKeysOf(blueprint, operation));
    return new Steps({ blueprint, name, operation, scope }, this.#options);
  }

  async #inTurn<T>({ target }: Steps, work: () => Promise<T>): Promise<T> {
    const line = canonicalJson([target.name, target.scope]);
    const turn = (this.#lines.get(line) ?? Promise.resolve()).then(work, work);
    this.#lines.set(line, turn);
    try {
      return await turn;
    } finally {
      if (this.#lines.get(line) === turn) this.#lines.delete(line);
    }
  }
}

const isFull = (error: unknown): error is Error =>
  error instanceof Error && "code" in error && error.code === "capacity_exceeded";

function unrelieved(cause: Error, operations: readonly OperationResult[]): AnnalsError {
  const reasons = operations.map(
    ({ operation, status, reason = "It left no room." }) => `${operation} (${status}): ${reason}`,
  );
  return new AnnalsError("capacity_exceeded", [cause.message, ...reasons].join(" "), {
    cause,
    details: { operations },
  });
}
