/** `annals provider`. Each service loads only what it needs, because the host is timing the start. */
import { AnnalsError } from "../../domain/errors.ts";
import type { EmbeddingSpace } from "../../domain/ports/knowledge-runtime.ts";
import { isSameModel } from "../../domain/wire/embedding.ts";
import { printable } from "../../domain/wire/lines.ts";
import type { ProvidedService } from "../cli/commands/provider.ts";
import type { Io } from "../cli/io.ts";
import { type GlobalFlags, settingsOf } from "../cli/settings.ts";
import { serveEmbeddings, serveKnowledge, serveMemory } from "./index.ts";
import { OnDeviceEmbeddings } from "./on-device.ts";

/** A host starts it in the workspace. The file beside this folder is the host's own. */
const DEFAULT_STORE = ".agentpm-state/annals";

export async function provide(service: ProvidedService, flags: GlobalFlags, io: Io): Promise<void> {
  const { store, isDefaultStore, embedder } = settingsOf(flags, io.env);
  const streams = { input: io.stdin, output: io.stdout, log: io.stderr, signal: io.signal };
  const embeddings = new OnDeviceEmbeddings(embedder);
  const warn = (message: string) => void io.stderr.write(`${printable(message)}\n`);
  if (io.stdin.isTTY) warn("Waiting for an AgentPM host's frames. Ctrl-D ends it.");
  try {
    if (service === "embedding") return await serveEmbeddings(embeddings, streams);
    if (service === "knowledge") {
      const { localKnowledge } = await import("../../adapters/agentpm/knowledge/index.ts");
      const embed = (wanted: EmbeddingSpace) => queryEmbedder(embeddings, wanted);
      return await serveKnowledge(localKnowledge({ embed }), streams);
    }
    const { ownMemory } = await import("./own-memory.ts");
    const options = { store: isDefaultStore ? DEFAULT_STORE : store, embeddings, warn };
    await serveMemory(ownMemory(options), streams);
  } finally {
    await embeddings.close();
  }
}

async function queryEmbedder(embeddings: OnDeviceEmbeddings, wanted: EmbeddingSpace) {
  const space = await embeddings.space();
  if (isSameModel(space, wanted)) return (text: string) => embeddings.embed({ text });
  throw new AnnalsError(
    "embedder_unavailable",
    `This provider embeds with ${space.model} (${space.dimensions} dimensions). Give --embedder the package's model.`,
  );
}
