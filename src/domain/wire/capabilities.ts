/** What a provider says of itself in the handshake, in each of the spellings that hosts accept. */
import * as Schema from "effect/Schema";
import { Array as List, Boolean as Flag, Literals, String as Text, Struct } from "effect/Schema";
import type { EmbeddingSpace, KnowledgeCapabilities } from "../ports/knowledge-runtime.ts";
import type { MemoryCapabilities } from "../ports/memory-runtime.ts";
import { defined, unique } from "../values.ts";
import { RetrievalMode, SpaceModel } from "./memory-requests.ts";
import { Count, decoded, fieldsOf, Malformed, maybe } from "./shapes.ts";

const Attestations = List(
  Struct({
    package: maybe(Text),
    name: maybe(Text),
    version: maybe(Text),
    ready: maybe(Flag),
    reason: maybe(Text),
    readiness_reason: maybe(Text),
    corpus: maybe(Text),
    corpus_hash: maybe(Text),
  }),
);

/** An entry that names no package and version attests nothing. */
function attestationsIn(result: unknown): KnowledgeCapabilities["packages"] {
  const { packages, attestations, capabilities } = fieldsOf(result);
  const given = packages ?? attestations ?? fieldsOf(capabilities).packages ?? [];
  return decoded(Attestations, given, "packages").flatMap(({ version, ...entry }) => {
    const name = entry.package ?? entry.name;
    if (name === undefined || version === undefined) return [];
    return defined({
      package: name,
      version,
      ready: entry.ready === true,
      reason: entry.reason ?? entry.readiness_reason,
      corpus: entry.corpus ?? entry.corpus_hash,
    });
  });
}

const Descriptor = Struct({
  space_models: List(SpaceModel),
  retrieval_modes: List(RetrievalMode),
  retention_actions: List(Literals(["delete", "archive"])),
  constraints: List(Schema.Literal("append_only")),
  capacity: Flag,
  durable_trigger_state: Flag,
  atomic_batches: Flag,
});

export function memoryCapabilitiesIn(result: unknown): MemoryCapabilities {
  const { capabilities, descriptor } = fieldsOf(result);
  const places = [fieldsOf(capabilities).descriptor, capabilities, descriptor, result];
  const given = places.find((place) =>
    Object.keys(Descriptor.fields).some((field) => field in fieldsOf(place)),
  );
  return {
    descriptor: decoded(Descriptor, given ?? {}, "descriptor"),
    packages: attestationsIn(result),
  };
}

const KNOWLEDGE_MODES = new Map<string, KnowledgeCapabilities["modes"][number]>([
  ["vector_query", "vector_query"],
  ["vector", "vector_query"],
  ["context_document", "context_document"],
  ["context", "context_document"],
]);

const KnowledgeOffer = Struct({ modes: List(Text), features: List(Text) });

export function knowledgeCapabilitiesIn(result: unknown): KnowledgeCapabilities {
  const offer = { ...fieldsOf(fieldsOf(result).capabilities), ...defined(fieldsOf(result)) };
  const { modes, features } = decoded(KnowledgeOffer, offer, "capabilities");
  return {
    modes: unique(modes.flatMap((mode) => KNOWLEDGE_MODES.get(mode) ?? [])),
    features,
    packages: attestationsIn(result),
  };
}

export const embeddingSpace = { provider: Text, model: Text, dimensions: Count, normalized: Flag };
const EmbeddingSpaces = List(Struct(embeddingSpace));

export function embeddingSpacesIn(result: unknown): {
  embedding_spaces: readonly EmbeddingSpace[];
} {
  const { embedding_spaces, spaces, capabilities } = fieldsOf(result);
  const given = embedding_spaces ?? spaces ?? fieldsOf(capabilities).embedding_spaces ?? [];
  const advertised = decoded(EmbeddingSpaces, given, "embedding_spaces");
  if (advertised.length === 0) throw new Malformed("it advertises no embedding space");
  return { embedding_spaces: advertised };
}
