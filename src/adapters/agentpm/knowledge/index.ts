export type { Chunk, Corpus, Source } from "./corpus.ts";
export type { Documents } from "./documents.ts";
export { type KnowledgeCode, knowledgeError } from "./errors.ts";
export { type KnowledgePackage, loadKnowledge } from "./package.ts";
export { localKnowledge, type LocalKnowledgeOptions, type QueryEmbedder } from "./runtime.ts";
export { queryByVector, type QueryOptions } from "./search.ts";
