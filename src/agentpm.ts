/** `annals/agentpm`: hosts the Memory and Knowledge packages of an AgentPM workspace. */
export { adoptRecords } from "./agentpm/adoption.ts";
export { serverKnowledge } from "./agentpm/server-knowledge.ts";
export { openWorkspace } from "./agentpm/workspace.ts";

export type {
  Generate,
  GenerateRequest,
  OperationResult,
  SourceRecord,
} from "./actors/lifecycle/index.ts";
export type { Adopted } from "./agentpm/adoption.ts";
export type { MemoryRecord, SharedRecord } from "./agentpm/envelope.ts";
export type { Answer, PackageKnowledge } from "./agentpm/knowledge.ts";
export type { Found, PackageMemory, RecordExport, Written } from "./agentpm/memory.ts";
export type * from "./agentpm/options.ts";
export type { DueResult, Phase } from "./agentpm/phase.ts";
export type { PackageReadiness, Preflight, Readiness } from "./agentpm/preflight.ts";
export type { ServerKnowledge, ServerKnowledgeOptions } from "./agentpm/server-knowledge.ts";
export type { Workspace } from "./agentpm/workspace.ts";
export type { EmbeddingProvider, KnowledgeRuntime } from "./domain/ports/knowledge-runtime.ts";
export type { Json, MemoryRuntime } from "./domain/ports/memory-runtime.ts";
