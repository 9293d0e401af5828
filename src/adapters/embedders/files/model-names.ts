export const DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2";

export const DEFAULT_RERANKER = "Xenova/ms-marco-MiniLM-L-6-v2";

export const HUB = "https://huggingface.co";

export const isHubName = (model: string): boolean => /^\w[\w.-]*\/\w[\w.-]*$/.test(model);

/** The address under which a hub serves a model's files. */
export const hubFolder = (model: string, endpoint = HUB): string =>
  `${endpoint.replace(/\/+$/, "")}/${model}/resolve/main`;

export const notOnHub = (files: readonly string[]): string =>
  `the hub has no public ${files.join(" or ")} under that name. Check the name, and that the ` +
  `model has an ONNX export. To name a folder, start with "./".`;
