import { BuiltInMemory } from "../../actors/records/built-in.ts";
import { semanticOver } from "../../actors/records/semantic.ts";
import { loadBlueprint } from "../../adapters/agentpm/blueprints/index.ts";
import { openForRecords } from "../../agentpm/records-engine.ts";
import { Annals } from "../../annals.ts";
import { AnnalsError, messageOf } from "../../domain/errors.ts";
import type { BoundSpace, MemoryRuntime } from "../../domain/ports/memory-runtime.ts";
import { type Blueprint, spaceOf } from "../../domain/records/blueprint.ts";
import type { Store } from "../../index.ts";
import type { OnDeviceEmbeddings } from "./on-device.ts";

export interface OwnMemoryOptions {
  readonly store: string | Store;
  readonly embeddings: OnDeviceEmbeddings;
  readonly warn: (message: string) => void;
}

/** The built-in runtime. Its store is opened in the handshake, so that the host learns why it cannot be. */
export function ownMemory(options: OwnMemoryOptions): MemoryRuntime & { close(): Promise<void> } {
  const { store, embeddings, warn } = options;
  let annals: Annals | undefined;
  let memory: BuiltInMemory;

  async function embeddingSpaceFor(spaces: readonly BoundSpace[]) {
    if (!spaces.some(({ retrieval_modes }) => retrieval_modes.includes("semantic"))) return;
    return embeddings
      .space()
      .catch((cause: unknown) => warn(`Semantic reads are not offered. ${messageOf(cause)}`));
  }

  return {
    async initialize(spaces) {
      const loading = embeddingSpaceFor(spaces);
      annals ??= await openForRecords({ store });
      const { runtime, limits } = Annals.hostOf(annals);
      const space = await loading;
      const semantic = space
        ? semanticOver({ ...runtime.services, provider: embeddings, space })
        : undefined;
      memory = new BuiltInMemory({ runtime, limits, blueprintOf, semantic });
      return memory.initialize(spaces);
    },
    read: (request) => memory.read(request),
    write: (request) => memory.write(request),
    count: (request) => memory.count(request),
    loadOperationState: (request) => memory.loadOperationState(request),
    storeOperationState: (request, state) => memory.storeOperationState(request, state),
    commitLifecycle: (request) => memory.commitLifecycle(request),
    close: async () => annals?.close(),
  };
}

/** Retention and capacity never cross the wire, so a package without its folder cannot be served. */
async function blueprintOf(spaces: readonly BoundSpace[]): Promise<Blueprint> {
  const { package: name, package_version: version } = spaces[0]!;
  const root = spaces.find((space) => space.root)?.root;
  if (root === undefined)
    throw new AnnalsError(
      "package_unavailable",
      `${name} came with no root, so its retention and capacity cannot be read. Give its folder.`,
    );
  const blueprint = await loadBlueprint(root, name);
  if (blueprint.package_version !== version)
    throw new AnnalsError(
      "package_unavailable",
      `${root} holds ${name} ${blueprint.package_version}, and not ${version}. Install the package again.`,
    );
  for (const { space } of spaces) spaceOf(blueprint, space);
  return blueprint;
}
