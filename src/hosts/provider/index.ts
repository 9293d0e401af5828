/** `annals/provider`: serves your own runtime to an AgentPM host, over `agentpm-service` version 1. */
export { serveEmbeddings } from "./embeddings.ts";
export { serveMemory } from "./memory.ts";
export type { ServeOptions } from "./serve.ts";
export { serveKnowledge, serveModel } from "./services.ts";

// What a provider is written against.
export { AnnalsError } from "../../domain/errors.ts";
export type {
  BoundKnowledge,
  Citation,
  EmbeddingProvider,
  EmbeddingSpace,
  KnowledgeCapabilities,
  KnowledgeMode,
  KnowledgeRuntime,
  Retrieved,
  RetrievedChunk,
  RetrieveRequest,
} from "../../domain/ports/knowledge-runtime.ts";
export type { Model, ModelRequest } from "../../domain/ports/learning.ts";
export type {
  Attestation,
  BoundSpace,
  CountRequest,
  ExpectedSource,
  Json,
  JsonObject,
  LifecycleCommit,
  LifecycleResult,
  LoadedState,
  MemoryCapabilities,
  MemoryDescriptor,
  MemoryRuntime,
  OperationRequest,
  OperationState,
  ReadRequest,
  ReadResult,
  RetrievalMode,
  SpaceModel,
  TriggerPrecondition,
  Unchanged,
  WireRecord,
  WriteOperation,
  WriteRequest,
  WriteResult,
} from "../../domain/ports/memory-runtime.ts";
export { contentHash, scopeColumns } from "../../domain/records/encodings.ts";
