import { AnnalsError } from "../../domain/errors.ts";
import type { TaskName } from "./tasks/requests.ts";

export const FAILURE_CODES = {
  embedding: "embedder_unavailable",
  reranking: "reranker_unavailable",
} as const;

export const unavailable = (
  { task, model }: { task: TaskName; model: string },
  problem: string,
  cause?: unknown,
): AnnalsError =>
  new AnnalsError(FAILURE_CODES[task], `The ${task} model ${model} is unavailable: ${problem}`, {
    cause,
  });
