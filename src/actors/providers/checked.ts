/** A provider that is given in code is trusted no further than one behind a process. */
import type { EmbeddingProvider, KnowledgeRuntime } from "../../domain/ports/knowledge-runtime.ts";
import type { MemoryRuntime } from "../../domain/ports/memory-runtime.ts";
import * as Capabilities from "../../domain/wire/capabilities.ts";
import { vectorIn } from "../../domain/wire/embedding.ts";
import { errorFrom, type Provider, wireErrorOf } from "../../domain/wire/failures.ts";
import { retrievedIn } from "../../domain/wire/knowledge.ts";
import * as Results from "../../domain/wire/memory-results.ts";
import { throughJson } from "../../domain/wire/shapes.ts";
import { checkHandshake, judged, resultOf } from "./answers.ts";

function checkerFor(provider: Provider) {
  async function answer<T>(call: () => unknown, resultIn: (result: unknown) => T): Promise<T> {
    let given: unknown;
    try {
      given = await call();
    } catch (thrown) {
      throw errorFrom(provider, wireErrorOf(provider.service, thrown), thrown);
    }
    const plain = ArrayBuffer.isView(given) ? Array.from(given as Float32Array) : given;
    return judged(provider, () => resultIn(resultOf(provider, throughJson(plain))));
  }
  const offer = <T>(call: () => unknown, offerIn: (result: unknown) => T): Promise<T> =>
    answer(call, (result) => {
      checkHandshake(provider, result, {});
      return offerIn(result);
    });
  return { answer, offer };
}

export function checkedMemory(runtime: MemoryRuntime, registryId?: string): MemoryRuntime {
  const { answer, offer } = checkerFor({ service: "memory", registryId });
  return {
    initialize: (spaces) =>
      offer(() => runtime.initialize(spaces), Capabilities.memoryCapabilitiesIn),
    read: (request) =>
      answer(
        () => runtime.read(request),
        (result) => Results.readResultIn(result, request),
      ),
    write: (request) =>
      answer(
        () => runtime.write(request),
        (result) => Results.writeResultIn(result, request),
      ),
    count: (request) => answer(() => runtime.count(request), Results.countResultIn),
    loadOperationState: (request) =>
      answer(
        () => runtime.loadOperationState(request),
        (result) => Results.loadedStateIn(result, request),
      ),
    storeOperationState: (request, state) =>
      answer(
        () => runtime.storeOperationState(request, state),
        () => undefined,
      ),
    commitLifecycle: (request) =>
      answer(() => runtime.commitLifecycle(request), Results.lifecycleResultIn),
  };
}

export function checkedKnowledge(runtime: KnowledgeRuntime, registryId?: string): KnowledgeRuntime {
  const { answer, offer } = checkerFor({ service: "knowledge", registryId });
  return {
    initialize: (packages) =>
      offer(() => runtime.initialize(packages), Capabilities.knowledgeCapabilitiesIn),
    retrieve: (request) => answer(() => runtime.retrieve(request), retrievedIn),
  };
}

export function checkedEmbeddings(
  provider: EmbeddingProvider,
  registryId?: string,
): EmbeddingProvider {
  const { answer, offer } = checkerFor({ service: "embedding", registryId });
  return {
    initialize: () => offer(() => provider.initialize(), Capabilities.embeddingSpacesIn),
    embed: (request) =>
      answer(
        () => provider.embed(request),
        (result) => vectorIn(result, request),
      ),
  };
}
