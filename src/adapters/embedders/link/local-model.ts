import { AnnalsError, messageOf } from "../../../domain/errors.ts";
import { unavailable } from "../failures.ts";
import { modelSource, type SourceOptions } from "../files/model-source.ts";
import { SharedAttempt } from "../shared-attempt.ts";
import type { AnswersOf, RequestOf, TaskName } from "../tasks/requests.ts";
import { ModelProcess } from "./model-process.ts";

/** `embedding-process.ts` as `npm run generate` bundles it, so that it needs no loader. */
const entry = new URL("../embedding-process.generated.cjs", import.meta.url);

export interface LocalModel<Name extends TaskName> {
  readonly id: string;
  readonly run: (request: RequestOf<Name>, signal: AbortSignal) => Promise<AnswersOf<Name>>;
  readonly close: () => Promise<void>;
}

/**
 * A model, from its download to its child process. Nothing loads until the first `run`, and a call
 * that follows a failure starts afresh.
 */
export function localModel<Name extends TaskName>(
  task: Name,
  options: SourceOptions,
): LocalModel<Name> {
  const source = modelSource(options);
  let running: ModelProcess<RequestOf<Name>, AnswersOf<Name>> | undefined;
  let closed = false;

  const starting = new SharedAttempt(async (signal) => {
    const files = await source.files(signal);
    signal.throwIfAborted();
    running = new ModelProcess(entry, { task, files });
    return running;
  });

  const closedError = () =>
    new AnnalsError("closed", `The ${task} model is closed. Open a new one.`);

  const explain = (cause: unknown, signal: AbortSignal): AnnalsError => {
    if (closed) return closedError();
    if (signal.aborted)
      return new AnnalsError("cancelled", `The ${task} was cancelled.`, { cause });
    return unavailable({ task, model: options.model }, messageOf(cause), cause);
  };

  return {
    id: source.id,

    async run(request, signal) {
      if (closed) throw closedError();
      if (request.texts.length === 0) return [];
      try {
        const model = running?.alive ? running : await starting.join(signal);
        return await model.run(request, signal);
      } catch (cause) {
        throw explain(cause, signal);
      }
    },

    async close() {
      closed = true;
      await starting.abandon();
      await running?.stop();
    },
  };
}
