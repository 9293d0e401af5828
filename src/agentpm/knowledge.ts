import { knowledgeError, queryByVector } from "../adapters/agentpm/knowledge/index.ts";
import { AnnalsError } from "../domain/errors.ts";
import type {
  BoundKnowledge,
  Citation,
  Retrieved,
  RetrievedChunk,
  RetrieveRequest,
} from "../domain/ports/knowledge-runtime.ts";
import { quoted } from "../domain/text.ts";
import { defined } from "../domain/values.ts";
import { checked, INPUTS, Name } from "../inputs.ts";
import type { Host } from "./host.ts";
import { ARGUMENTS } from "./inputs.ts";
import type { QueryOptions } from "./options.ts";

export interface Answer {
  /** Best first. */
  results: readonly RetrievedChunk[];
  citations: readonly Citation[];
}

/** A Knowledge package that is bound to a phase. */
export class PackageKnowledge {
  readonly #host: Host;
  readonly #name: string;

  /** @internal */
  constructor(host: Host, name: string) {
    this.#host = host;
    this.#name = name;
  }

  /**
   * Searches a vector package, with text or with a vector that is in its embedding space already.
   *
   * @example
   * const { results } = await guide.query("How is an issue triaged?", { limit: 3 });
   */
  query(query: string | readonly number[], options: QueryOptions = {}): Promise<Answer> {
    return this.#host.call(async () => {
      const { limit, threshold, citations } = checked(ARGUMENTS.query, options, "options");
      const knowledge = await this.#host.knowledge.load(this.#name);
      const { bound, defaults } = knowledge;
      if (bound.mode !== "vector")
        throw new AnnalsError("unsupported", `${this.#name} has no vectors. Ask for a document.`);
      // A mapped runtime may never have seen the manifest.
      const settings = defined({
        top_k: limit ?? defaults.default_top_k,
        score_threshold: threshold ?? defaults.default_score_threshold,
        return_citations: citations ?? defaults.return_citations,
      });
      const found =
        typeof query === "string"
          ? await this.#retrieve(bound, {
              mode: "vector_query",
              query: checked(INPUTS.query, query, "query"),
              ...settings,
            })
          : queryByVector(knowledge, this.#localVector(query), settings);
      return { results: found.results ?? [], citations: found.citations ?? [] };
    });
  }

  /** The text of one of a context package's declared documents. */
  document(path: string): Promise<string> {
    return this.#host.call(async () => {
      const document = checked(Name, path, "path");
      const { bound, documents } = await this.#host.knowledge.load(this.#name);
      if (!documents)
        throw new AnnalsError("unsupported", `${this.#name} serves no documents. Query it.`);
      if (!documents.paths.includes(document)) {
        throw knowledgeError(
          "undeclared_document",
          `${this.#name} has no document ${quoted(document)}. It has ${documents.paths.join(", ")}.`,
        );
      }
      const { content } = await this.#retrieve(bound, { mode: "context_document", document });
      if (content !== undefined) return content;
      throw new AnnalsError("provider_failed", `The runtime of ${this.#name} sent no content.`);
    });
  }

  async #retrieve(
    { name, version }: BoundKnowledge,
    request: Omit<RetrieveRequest, "package" | "version">,
  ): Promise<Retrieved> {
    const runtime = await this.#host.knowledge.serve(name);
    return runtime.retrieve({ package: name, version, ...request });
  }

  #localVector(query: unknown): readonly number[] {
    const route = this.#host.knowledge.routeOf(this.#name);
    if (route === undefined) return checked(ARGUMENTS.vector, query, "query");
    throw new AnnalsError(
      "unsupported",
      `${this.#name} is served by the runtime ${quoted(route)}, which takes text and no vectors.`,
    );
  }
}
