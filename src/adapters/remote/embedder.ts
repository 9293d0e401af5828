import { AnnalsError } from "../../domain/errors.ts";
import type { Embedder } from "../../domain/ports/embedder.ts";
import { chunksOf } from "../../domain/values.ts";
import { DEFAULT_MODEL } from "../embedders/files/model-names.ts";
import { MAX_TEXTS } from "./protocol.ts";
import { type RemoteOptions, RemoteServer } from "./server.ts";

export interface RemoteEmbedderOptions extends RemoteOptions {
  /** The id of the server's embedder, if that is not the default. It refuses any other. */
  readonly id?: string | undefined;
}

/**
 * Has a server embed with the device's own model. A store can change between the two and keep its vectors.
 *
 * @example
 * await openAnnals({ embedder: remoteEmbedder({ url: "https://memory.example", token }) });
 */
export function remoteEmbedder(options: RemoteEmbedderOptions): Embedder {
  const { id = DEFAULT_MODEL, ...address } = { ...options };
  const server = new RemoteServer(address, "embedder_unavailable");
  // With no `dimensions`, as on the device, since they are part of the name of a vector space.
  return {
    id,
    destination: server.url,
    async embed(all, { purpose, signal }) {
      const vectors: Float32Array[] = [];
      for (const texts of chunksOf(all, MAX_TEXTS)) {
        for (const row of await server.call("embed", { embedder: id, texts, purpose }, signal)) {
          if (!Array.isArray(row) || !row.every(Number.isFinite))
            throw new AnnalsError(
              "embedder_unavailable",
              `${server.url} did not answer with vectors.`,
            );
          vectors.push(Float32Array.from(row));
        }
      }
      return vectors;
    },
  };
}
