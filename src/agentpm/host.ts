import type { Layout } from "../adapters/agentpm/workspace/index.ts";
import { rethrow } from "../domain/errors.ts";
import type { ScopeKeys } from "../domain/keys.ts";
import { limitsFrom, type Limits } from "../domain/limits.ts";
import type { Clock } from "../domain/ports/clock.ts";
import { declaringTo } from "./egress.ts";
import { type Generation, generationOf } from "./generation.ts";
import { KnowledgePackages } from "./knowledge-packages.ts";
import { workspaceClosed } from "./lifetime.ts";
import { Local } from "./local.ts";
import { MemoryPackages } from "./memory-packages.ts";
import type { WorkspaceOptions } from "./options.ts";
import { Registry } from "./registry.ts";
import type { Execution } from "./requests.ts";

/** One phase, as its handles know it. */
export interface Setting {
  readonly host: Host;
  readonly phase: string | undefined;
  readonly scopes: ScopeKeys;
  readonly execution: Execution;
}

/** What all the phases of a workspace share. Making one starts nothing. */
export class Host {
  readonly runId: string = crypto.randomUUID();
  readonly layout: Layout;
  readonly scopes: ScopeKeys;
  readonly clock: Clock;
  readonly limits: Limits;
  readonly generation: Generation;
  readonly local: Local;
  readonly memory: MemoryPackages;
  readonly knowledge: KnowledgePackages;
  readonly #registry: Registry;
  readonly #closing = new AbortController();

  constructor(layout: Layout, options: WorkspaceOptions) {
    this.layout = layout;
    this.scopes = { ...layout.config.scopes, ...options.scopes };
    this.clock = options.clock ?? { now: () => new Date() };
    this.limits = limitsFrom(options.limits);
    this.#registry = new Registry(layout, options.providers);
    this.generation = generationOf(options, layout.config, this.#registry);
    this.local = new Local(layout, this.#registry, options);
    this.knowledge = new KnowledgePackages(layout, this.#registry);
    const { generate, destination, whyNoGenerator } = this.generation;
    this.memory = new MemoryPackages(layout, this.#registry, this.local, {
      clock: this.clock,
      generate,
      declare: destination === undefined ? undefined : declaringTo(destination, this.local),
      whyNoGenerator,
      replyMs: this.limits.replyMs,
      signal: this.#closing.signal,
    });
  }

  /** Runs a public call: refused once closed, and rejecting only with an `AnnalsError`. */
  async call<T>(work: () => Promise<T>): Promise<T> {
    if (this.#closing.signal.aborted) throw workspaceClosed();
    return work().catch(rethrow);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.local.close().finally(() => this.#registry.close());
  }
}
