import type { Learning } from "./actors/services.ts";
import { asModel } from "./adapters/models/ai-sdk.ts";
import { modelExtractor, modelJudge, modelSummariser } from "./adapters/models/steps.ts";
import type { Limits } from "./domain/limits.ts";
import type { OnDeviceSteps } from "./domain/ports/learning.ts";
import type { OpenOptions } from "./options.ts";

const ON_DEVICE_BATCH = 32;

/** Each step is the host's own, or else the model's, or else the one on the device. */
export function learningFrom(
  options: OpenOptions,
  onDevice: OnDeviceSteps,
  limits: Limits,
): Learning {
  const { extractor, judge, summariser, spokenErasure = true } = options;
  const model = options.model && asModel(options.model);
  const interpreter = judge || (model && judge !== false ? modelJudge(model) : onDevice.judge);
  return {
    extractor: (extractor ?? (model ? modelExtractor(model) : onDevice.extractor)) || undefined,
    judge: judge === false ? undefined : interpreter,
    summariser: (summariser ?? (model ? modelSummariser(model) : onDevice.summariser)) || undefined,
    interpreter,
    spokenErasure,
    batchSize: model || extractor || judge ? 1 : ON_DEVICE_BATCH,
    limits,
    failedJobs: new Set(),
    imports: new Set(),
  };
}
