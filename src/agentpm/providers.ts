/** Providers as a host reaches them: behind a supervised process, or given in code and checked. */
import { remoteMemory } from "../actors/providers/remote-memory.ts";
import {
  type Closable,
  type ModelProvider,
  remoteEmbeddings,
  remoteKnowledge,
  remoteModel,
} from "../actors/providers/remote.ts";
import { startProcess } from "../adapters/agentpm/process/index.ts";
import type { EmbeddingProvider, KnowledgeRuntime } from "../domain/ports/knowledge-runtime.ts";
import type { MemoryRuntime } from "../domain/ports/memory-runtime.ts";
import type { ProcessLaunch } from "../domain/ports/process.ts";

export { checkedEmbeddings, checkedKnowledge, checkedMemory } from "../actors/providers/checked.ts";
export type { Closable, ModelProvider, ProcessLaunch };

/** Like the three below, it starts no process until `initialize`. */
export const processMemory = (launch: ProcessLaunch): MemoryRuntime & Closable =>
  remoteMemory(launch, startProcess);

export const processKnowledge = (launch: ProcessLaunch): KnowledgeRuntime & Closable =>
  remoteKnowledge(launch, startProcess);

export const processEmbeddings = (launch: ProcessLaunch): EmbeddingProvider & Closable =>
  remoteEmbeddings(launch, startProcess);

export const processModel = (launch: ProcessLaunch): ModelProvider & Closable =>
  remoteModel(launch, startProcess);
