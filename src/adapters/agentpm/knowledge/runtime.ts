/** The built-in KnowledgeRuntime, which serves packages from their own folders. */
import type { KnowledgeRuntime } from "../../../domain/ports/knowledge-runtime.ts";
import { embedderFor, type FindEmbedder } from "./embedding.ts";
import type { KnowledgePackage } from "./package.ts";
import { hitsIn, searchable } from "./search.ts";
import { runtimeOf } from "./serving.ts";

export interface LocalKnowledgeOptions {
  /** Finds what embeds queries in a package's space. Without one, that package is not ready. */
  readonly embed?: FindEmbedder | undefined;
  /** For a host that has loaded its packages already, so that no corpus is held twice. */
  readonly load?: ((root: string, name: string) => Promise<KnowledgePackage>) | undefined;
}

export const localKnowledge = ({ embed, load }: LocalKnowledgeOptions = {}): KnowledgeRuntime =>
  runtimeOf({
    load,
    servesDocuments: true,
    async open(knowledge) {
      const { bound, corpus, defaults, documents } = knowledge;
      if (documents) return { documents };
      const { space, contents } = searchable(knowledge);
      return {
        corpus,
        defaults,
        embed: await embedderFor(bound.name, space, embed),
        search: async (query, settings) => hitsIn(contents, query, settings),
      };
    },
  });
