import { type AnnalsError, closed } from "../../../domain/errors.ts";
import type { DownloadProgress } from "../../../domain/ports/embedder.ts";
import { WorkerLink } from "../../workers/link.ts";
import { FAILURE_CODES } from "../failures.ts";
import type { AnswersOf, RequestOf, TaskName } from "../tasks/requests.ts";
import type { ModelContract, ServedModel } from "./contract.ts";

const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 5 * 60_000;

export interface WorkerModel<Name extends TaskName> {
  /** Whether it is loaded. If not, this starts loading it. */
  readonly warmUp: () => boolean;
  readonly run: (
    request: RequestOf<Name>,
    options: { urgent: boolean; signal: AbortSignal },
  ) => Promise<AnswersOf<Name>>;
  readonly close: () => Promise<void>;
}

/** A model, from its download to its worker. Nothing loads until the first `warmUp` or `run`. */
export function workerModel<Name extends TaskName>(
  task: Name,
  served: ServedModel,
  onDownload: ((progress: DownloadProgress) => void) | undefined,
): WorkerModel<Name> {
  let state: "unloaded" | "loading" | "loaded" | "closed" = "unloaded";
  /** How the last load ended, until one succeeds. */
  let failure: { error: AnnalsError; waitMs: number; retryAt: number } | undefined;

  const link = new WorkerLink<ModelContract<Name>>({
    purpose: task,
    errorCode: FAILURE_CODES[task],
    load: () => import("./embedding-worker.generated.js"),
    setup: { ...served, task },
    onNotice: (progress) => onDownload?.(progress),
    onEnd(error) {
      if (state === "loading") {
        const waitMs = failure ? Math.min(failure.waitMs * 2, LONGEST_RETRY_MS) : FIRST_RETRY_MS;
        failure = { error, waitMs, retryAt: performance.now() + waitMs };
      }
      if (state !== "closed") state = "unloaded";
    },
  });

  function load(): void {
    if (state !== "unloaded") return;
    state = "loading";
    link.call("load", undefined).then(
      () => {
        if (state === "loading") [state, failure] = ["loaded", undefined];
      },
      // A load fails only by ending its worker, and `onEnd` has the reason.
      () => {},
    );
  }

  function warmUp(): boolean {
    if (!failure || performance.now() >= failure.retryAt) load();
    // After a failure, a query should go ahead and be told the cause.
    return state === "loaded" || failure !== undefined;
  }

  return {
    warmUp,

    async run(request, { urgent, signal }) {
      if (state === "closed") throw closed();
      if (request.texts.length === 0) return [];
      if (failure && urgent) {
        // A person does not wait for another attempt. Background work does, at its own pace.
        warmUp();
        throw failure.error;
      }
      if (!signal.aborted) load();
      return link.call("run", request, signal);
    },

    async close() {
      state = "closed";
      link.close();
    },
  };
}
