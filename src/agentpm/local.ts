/** The built-in MemoryRuntime, on an engine that opens when it is first needed. */
import { BuiltInMemory } from "../actors/records/built-in.ts";
import { semanticOver, type SemanticOptions } from "../actors/records/semantic.ts";
import type { Layout } from "../adapters/agentpm/workspace/index.ts";
import { Annals } from "../annals.ts";
import { messageOf } from "../domain/errors.ts";
import type { MemoryRuntime } from "../domain/ports/memory-runtime.ts";
import type { Blueprint } from "../domain/records/blueprint.ts";
import { embeddingsFor } from "./embeddings.ts";
import { once, workspaceClosed } from "./lifetime.ts";
import type { WorkspaceOptions } from "./options.ts";
import { openForRecords } from "./records-engine.ts";
import type { Registry } from "./registry.ts";

export interface LocalRuntime {
  readonly runtime: MemoryRuntime;
  readonly whyNotSemantic?: string | undefined;
}

export class Local {
  readonly #layout: Layout;
  readonly #registry: Registry;
  readonly #open: () => Promise<Annals>;
  #opened: Promise<Annals> | undefined;
  #isClosed = false;

  constructor(layout: Layout, registry: Registry, options: WorkspaceOptions) {
    const { store = layout.stateDir, clock, limits } = options;
    this.#layout = layout;
    this.#registry = registry;
    this.#open = once(() => openForRecords({ store, clock, limits }));
  }

  async annals(): Promise<Annals> {
    if (this.#isClosed) throw workspaceClosed();
    return (this.#opened = this.#open());
  }

  async runtimeFor(blueprints: readonly Blueprint[]): Promise<LocalRuntime> {
    const { runtime, limits } = Annals.hostOf(await this.annals());
    const { store, clock } = runtime.services;
    const isWanted = blueprints
      .flatMap(({ spaces }) => Object.values(spaces))
      .some(({ retrieval }) => retrieval.modes.includes("semantic"));
    const embedding = isWanted ? await this.#embedding().catch(messageOf) : undefined;
    return {
      runtime: new BuiltInMemory({
        runtime,
        limits,
        blueprintOf: async ([space]) => blueprints.find((one) => one.package === space?.package)!,
        semantic:
          typeof embedding === "object" ? semanticOver({ ...embedding, store, clock }) : undefined,
      }),
      whyNotSemantic: typeof embedding === "string" ? embedding : undefined,
    };
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await (await this.#opened?.catch(() => undefined))?.close();
  }

  async #embedding(): Promise<Pick<SemanticOptions, "provider" | "space">> {
    const { memory, file } = this.#layout.config;
    if (!memory?.local?.semantic) throw new Error(`Set memory.local.semantic in ${file.path}.`);
    const { embedding_provider: id, model, dimensions } = memory.local.semantic;
    const space = { provider: id, model, dimensions, normalized: true };
    return { space, provider: await embeddingsFor(this.#registry, id, space) };
  }
}
