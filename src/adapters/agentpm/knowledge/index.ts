export { knowledgeError } from "./errors.ts";
export { type KnowledgePackage, loadKnowledge } from "./package.ts";
export { localKnowledge } from "./runtime.ts";
export { queryByVector } from "./search.ts";
