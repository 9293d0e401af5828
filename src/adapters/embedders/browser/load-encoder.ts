import { AutoConfig, AutoTokenizer, env, PreTrainedModel } from "@xenova/transformers";
import { InferenceSession, env as runtime } from "onnxruntime-web";
import type { Encoder } from "../tasks/encoder.ts";
import type { ServedFiles } from "./served-files.ts";

const RUNTIME_PATH = "packed:/";

/** A text encoder and its tokenizer, from bytes alone. */
export async function loadEncoder(
  { settings, weights }: ServedFiles,
  runtimeWasm: Uint8Array<ArrayBuffer>,
): Promise<Encoder> {
  // The library looks in its cache before anywhere else, so that is how it is handed the files.
  const match = async (path: string) => {
    const file = settings.find(({ name }) => path.endsWith(`/${name}`));
    return file && new Response(file.bytes);
  };
  Object.assign(env, {
    allowRemoteModels: false,
    useBrowserCache: false,
    useCustomCache: true,
    customCache: { match, put: async () => {} },
  });
  const config = await AutoConfig.from_pretrained("model");
  const tokenizer = await AutoTokenizer.from_pretrained("model");
  const session = await openSession(weights.bytes, runtimeWasm);
  return { tokenizer, model: new PreTrainedModel(config, session) };
}

/**
 * This version of the runtime can only fetch its WebAssembly, and a page's connect-src may forbid
 * a blob: URL. So its one request is answered here.
 */
async function openSession(weights: ArrayBuffer, wasm: Uint8Array<ArrayBuffer>): Promise<unknown> {
  // Threads would need the page to be cross-origin isolated.
  Object.assign(runtime.wasm, { numThreads: 1, simd: true, wasmPaths: RUNTIME_PATH });
  const realFetch = fetch;
  globalThis.fetch = async () =>
    new Response(wasm, { headers: { "content-type": "application/wasm" } });
  try {
    return await InferenceSession.create(weights, { executionProviders: ["wasm"] });
  } finally {
    globalThis.fetch = realFetch;
  }
}
