export type { QueryOptions } from "./answers.ts";
export type { Chunk, Corpus, Source } from "./corpus.ts";
export type { Documents } from "./documents.ts";
export type { QueryEmbedder } from "./embedding.ts";
export { type KnowledgeCode, knowledgeError } from "./errors.ts";
export { type KnowledgePackage, loadKnowledge } from "./package.ts";
export { localKnowledge, type LocalKnowledgeOptions } from "./runtime.ts";
export { queryByVector } from "./search.ts";
