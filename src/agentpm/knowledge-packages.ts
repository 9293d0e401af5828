/** Joins each Knowledge package to its runtime. One that is mapped elsewhere is never served locally. */
import {
  type KnowledgePackage,
  loadKnowledge,
  localKnowledge,
} from "../adapters/agentpm/knowledge/index.ts";
import type { Layout } from "../adapters/agentpm/workspace/index.ts";
import { AnnalsError } from "../domain/errors.ts";
import type { EmbeddingSpace, KnowledgeRuntime } from "../domain/ports/knowledge-runtime.ts";
import { quoted } from "../domain/text.ts";
import { checkAttested } from "./attestation.ts";
import { Catalogue, type Reader } from "./catalogue.ts";
import { embeddingsFor, spaceName } from "./embeddings.ts";
import { onceEach } from "./lifetime.ts";
import type { Registry } from "./registry.ts";

export const KNOWLEDGE: Reader<KnowledgePackage> = {
  kind: "knowledge",
  load: loadKnowledge,
  versionOf: ({ bound }) => bound.version,
};

export class KnowledgePackages extends Catalogue<KnowledgePackage> {
  readonly #matches: NonNullable<Layout["config"]["knowledge"]>["embedding_matches"];
  readonly #registry: Registry;

  /** Each has its own, so that a query loads no other corpus. */
  readonly #local = onceEach(async (name: string) => {
    const knowledge = await this.load(name);
    const runtime = localKnowledge({
      load: async () => knowledge,
      embed: (space) => this.#embedder(space),
    });
    const [attested] = (await runtime.initialize([knowledge.bound])).packages;
    if (attested?.ready) return runtime;
    throw new AnnalsError("package_unavailable", attested?.reason ?? `${name} is not ready.`);
  });

  readonly #mapped = onceEach(async (route: string) => {
    const packages = await this.soundOn(route);
    const runtime = await this.#registry.get("knowledge", route);
    const offer = await runtime.initialize(packages.map(({ bound }) => bound));
    const claims = packages.map(({ bound, corpus }) => ({ ...bound, package: bound.name, corpus }));
    checkAttested(route, claims, offer.packages);
    return { runtime, modes: offer.modes };
  });

  constructor(layout: Layout, registry: Registry) {
    super(layout, KNOWLEDGE, registry);
    this.#matches = layout.config.knowledge?.embedding_matches;
    this.#registry = registry;
  }

  async serve(name: string): Promise<KnowledgeRuntime> {
    const { bound } = await this.load(name);
    const route = this.routeOf(name);
    if (route === undefined) return this.#local(name);
    const { runtime, modes } = await this.#mapped(route);
    const mode = bound.mode === "vector" ? "vector_query" : "context_document";
    if (modes.includes(mode)) return runtime;
    const message = `${name} needs ${mode}, which the runtime ${quoted(route)} does not offer.`;
    throw new AnnalsError("package_unavailable", message);
  }

  async #embedder(space: EmbeddingSpace) {
    const found = this.#matches?.find(({ match }) => spaceName(match) === spaceName(space));
    if (!found) return undefined;
    const provider = await embeddingsFor(this.#registry, found.embedding_provider, space);
    return (text: string) => provider.embed({ ...space, text });
  }
}
