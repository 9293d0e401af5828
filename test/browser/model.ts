import { DEFAULT_MODEL } from "../../src/adapters/embedders/files/model-names.ts";
import { modelSource } from "../../src/adapters/embedders/files/model-source.ts";

/** The default model's folder in Node's cache, downloaded first if need be, for a test to serve. */
export async function modelFolder(): Promise<string> {
  const { folder } = await modelSource({ model: DEFAULT_MODEL }).files(
    new AbortController().signal,
  );
  return folder;
}
