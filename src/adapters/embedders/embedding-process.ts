// The entry point of the child process that embeds.
import { serveModel } from "./link/serve-model.ts";

serveModel(async () => (await import("./tasks/load-model.ts")).loadEmbeddingTask);
