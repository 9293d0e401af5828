/** `annals provider`. Each service loads only what it needs, because the host is timing the start. */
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
      const { ownKnowledge } = await import("./own-knowledge.ts");
      const options = { store, isInherited: flags.store === undefined, embeddings, env: io.env };
      return await serveKnowledge(ownKnowledge(options), streams);
    }
    const { ownMemory } = await import("./own-memory.ts");
    const options = { store: isDefaultStore ? DEFAULT_STORE : store, embeddings, warn };
    await serveMemory(ownMemory(options), streams);
  } finally {
    await embeddings.close();
  }
}
