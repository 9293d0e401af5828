import type { DownloadProgress } from "../../../domain/ports/embedder.ts";
import type { AnswersOf, RequestOf, TaskName } from "../tasks/requests.ts";

export interface ServedModel {
  /** As the host gave it. */
  readonly model: string;
  /** The absolute URL of the folder that holds its files. */
  readonly folder: string;
  readonly isOnHub: boolean;
}

export interface ModelContract<Name extends TaskName = TaskName> {
  setup: ServedModel & { readonly task: Name };
  notice: DownloadProgress;
  calls: {
    /** Does nothing but wait for the model, as every call does. */
    load(input: undefined): void;
    run(request: RequestOf<Name>): AnswersOf<Name>;
  };
}
