/** What passes between a host and a KnowledgeRuntime. */
import * as Schema from "effect/Schema";
import { Array as List, Finite, Literals, String as Text, Struct } from "effect/Schema";
import type { BoundKnowledge, Retrieved, RetrieveRequest } from "../ports/knowledge-runtime.ts";
import { defined } from "../values.ts";
import { embeddingSpace } from "./capabilities.ts";
import { AnyObject, Count, decoded, maybe } from "./shapes.ts";

const Packages = List(
  Struct({
    name: Text,
    version: Text,
    mode: Literals(["context", "vector"]),
    description: maybe(Text),
    root: maybe(Text),
    documents: maybe(List(AnyObject)),
    embedding: maybe(Struct({ ...embeddingSpace, id: Text, metric: Text })),
    retrieval: maybe(AnyObject),
  }),
);

export const knowledgePackagesIn = (value: unknown): BoundKnowledge[] =>
  decoded(Packages, value ?? [], "packages").map((bound) => ({
    ...defined(bound),
    description: bound.description ?? "",
  }));

const Request = Struct({
  package: Text,
  version: Text,
  mode: Literals(["vector_query", "context_document"]),
  document: maybe(Text),
  query: maybe(Text),
  top_k: maybe(Count),
  score_threshold: maybe(Finite),
  return_citations: maybe(Schema.Boolean),
});

export const retrieveRequestIn = (value: unknown): RetrieveRequest =>
  defined(decoded(Request, value, "request"));

const chunk = { chunk_id: Text, source_id: Text };

const Result = Struct({
  content: maybe(Text),
  results: maybe(
    List(
      Struct({
        rank: Schema.Int.check(Schema.isGreaterThan(0)),
        score: Finite,
        ...chunk,
        source_title: maybe(Text),
        source_uri: maybe(Text),
        text: maybe(Text),
        chunk_metadata: maybe(AnyObject),
        source_metadata: maybe(AnyObject),
      }),
    ),
  ),
  citations: maybe(List(Struct({ ...chunk, title: maybe(Text), uri: maybe(Text) }))),
});

export function retrievedIn(value: unknown): Retrieved {
  const { content, results, citations } = decoded(Result, value, "result");
  return defined({ content, results: results?.map(defined), citations: citations?.map(defined) });
}
