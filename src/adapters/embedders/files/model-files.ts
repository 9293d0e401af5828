/** Where a model is on disk, in the layout of a Hugging Face repository. */
export interface ModelFiles {
  /** Holds every one of `SETTINGS_FILES`. */
  readonly folder: string;
  /** One of `WEIGHTS_FILES`. */
  readonly weights: string;
}

export const SETTINGS_FILES = ["config.json", "tokenizer_config.json", "tokenizer.json"] as const;

/** In order of preference: quantised weights are a quarter of the size. */
export const WEIGHTS_FILES = ["onnx/model_quantized.onnx", "onnx/model.onnx"] as const;
