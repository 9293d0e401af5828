// The entry point of a child process that embeds or reranks.
import { serveModel } from "./link/serve-model.ts";

serveModel(async () => (await import("./tasks/load-model.ts")).loadTask);
