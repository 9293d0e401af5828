// The entry point of a worker that embeds or reranks.
import { messageOf } from "../../../domain/errors.ts";
import { type Opening, serveCalls } from "../../workers/serve.ts";
import { unavailable } from "../failures.ts";
import type { Encoder } from "../tasks/encoder.ts";
import { taskOn } from "../tasks/index.ts";
import type { ModelContract } from "./contract.ts";
import { dropCached, writeCached } from "./file-cache.ts";
import { loadEncoder } from "./load-encoder.ts";
import { servedFiles } from "./served-files.ts";

/** The smallest module that there is. */
const EMPTY_WASM = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);

serveCalls<ModelContract>(async (opening) => {
  const { setup } = opening;
  const encoder = await openEncoder(opening).catch((cause: unknown) => {
    throw unavailable(setup, messageOf(cause));
  });
  const task = taskOn(encoder, setup.task, nextLoopTurn);
  return {
    load: () => {},
    run: (request, signal) =>
      task(request, signal).catch((cause: unknown) => {
        const problem = `it failed to run (${firstLine(cause)}). Check that it suits this task.`;
        throw unavailable(setup, problem);
      }),
  };
});

async function openEncoder({ setup, asset, notify }: Opening<ModelContract>): Promise<Encoder> {
  // Found out before the download, which would be wasted.
  await WebAssembly.compile(EMPTY_WASM).catch(() => {
    throw new Error(
      "WebAssembly is refused. If the page has a Content Security Policy, it must allow " +
        "`script-src 'wasm-unsafe-eval'`.",
    );
  });
  const files = await servedFiles({ ...setup, onDownload: notify });
  const all = [...files.settings, files.weights];
  const runtime = await asset("runtime");
  try {
    const encoder = await loadEncoder(files, runtime);
    // Only files that have loaded are kept.
    for (const { url, bytes, isCached } of all) if (!isCached) await writeCached(url, bytes);
    return encoder;
  } catch (cause) {
    for (const { url } of all) await dropCached(url);
    const advice = all.some(({ isCached }) => isCached)
      ? "The cached copy was dropped: try again."
      : "Replace them with a complete ONNX export, or choose another model.";
    throw new Error(
      `the files from ${setup.folder} did not load (${firstLine(cause)}). ${advice}`,
      {
        cause,
      },
    );
  }
}

/** A timer would be held to 4 ms or more. */
function nextLoopTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.addEventListener("message", () => {
      port1.close();
      resolve();
    });
    port1.start();
    port2.postMessage(undefined);
  });
}

const firstLine = (cause: unknown) => messageOf(cause).split("\n", 1)[0];
