import type { Task } from "../link/protocol.ts";
import { embeddingTask } from "./embedding.ts";
import { type Encoder, MAX_TOKENS } from "./encoder.ts";
import type { AnswersOf, RequestOf, TaskName } from "./requests.ts";
import { rerankingTask } from "./reranking.ts";
import { Turns } from "./turns.ts";

type TaskOf<Name extends TaskName> = Task<RequestOf<Name>, AnswersOf<Name>>;

const TASKS: { [Name in TaskName]: (encoder: Encoder, turns: Turns) => TaskOf<Name> } = {
  embedding: embeddingTask,
  reranking: rerankingTask,
};

/** Puts a loaded model to work. */
export function taskOn<Name extends TaskName>(
  encoder: Encoder,
  name: Name,
  nextLoopTurn: () => Promise<void>,
): TaskOf<Name> {
  const { tokenizer } = encoder;
  tokenizer.model_max_length = Math.min(tokenizer.model_max_length || Infinity, MAX_TOKENS);
  return TASKS[name](encoder, new Turns(nextLoopTurn));
}
