// The default reranker's weights as their authors publish them, in the layout of its ONNX export.
import { HUB, hubFolder } from "../../../src/adapters/embedders/files/model-names.ts";
import {
  SETTINGS_FILES,
  WEIGHTS_FILES,
} from "../../../src/adapters/embedders/files/model-files.ts";
import type { ModelContent } from "../../embedders/toy-model.ts";
import { bertClassifier } from "./bert-classifier.ts";
import { readSafetensors } from "./safetensors.ts";

const ORIGINAL = "cross-encoder/ms-marco-MiniLM-L6-v2";

/** Downloads 91 MB. */
export async function convertedMsMarco(): Promise<Record<"quantised" | "exact", ModelContent>> {
  const settings: ModelContent = {};
  for (const file of SETTINGS_FILES) settings[file] = await fetchOriginal(file);
  const config = JSON.parse(String(settings["config.json"]));
  const weights = readSafetensors(await fetchOriginal("model.safetensors"));
  const [quantised, exact] = WEIGHTS_FILES;
  return {
    quantised: { ...settings, [quantised]: bertClassifier(config, weights, { quantised: true }) },
    exact: { ...settings, [exact]: bertClassifier(config, weights, { quantised: false }) },
  };
}

async function fetchOriginal(file: string): Promise<Buffer> {
  const response = await fetch(`${hubFolder(ORIGINAL, process.env.HF_ENDPOINT || HUB)}/${file}`);
  if (!response.ok) throw new Error(`${ORIGINAL} did not give ${file}: HTTP ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}
