export { modelExtractor } from "./extractor.ts";
export { modelJudge } from "./judge.ts";
export { modelSummariser } from "./summariser.ts";
