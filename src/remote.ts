/** `annals/remote`: options for `openAnnals` that call `annals serve --stateless`, from any runtime. */
export { remoteEmbedder, type RemoteEmbedderOptions } from "./adapters/remote/embedder.ts";
export type { RemoteOptions } from "./adapters/remote/server.ts";
export { remoteJudge, remoteSummariser } from "./adapters/remote/steps.ts";
