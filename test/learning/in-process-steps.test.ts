import { expect, it } from "vitest";
import { onDeviceExtractor } from "../../src/adapters/extractors/on-device/index.ts";
import { onDeviceJudge } from "../../src/adapters/judges/on-device/index.ts";
import { inProcessSteps } from "../../src/adapters/steps/in-process.ts";

it("gives the steps that load late the ids of those that they stand for", () => {
  const { extractor, judge } = inProcessSteps();
  expect([extractor.id, judge.id]).toEqual([onDeviceExtractor().id, onDeviceJudge().id]);
});
