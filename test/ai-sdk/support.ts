import * as ai6 from "ai";
import * as ai5 from "ai5";
import * as ai7 from "ai7";
import { onTestFinished } from "vitest";
import { openAnnals, type OpenOptions } from "../../src/index.ts";

export const SDKS = [
  { major: 5, ai: ai5, spec: "v2" },
  { major: 6, ai: ai6, spec: "v3" },
  { major: 7, ai: ai7, spec: "v4" },
] as const;

export const text = (words: string) => ({ type: "text", text: words });

export async function engine(options: OpenOptions = {}) {
  const annals = await openAnnals({ store: ":memory:", embedder: false, ...options });
  onTestFinished(() => annals.close());
  return annals;
}

/**
 * A provider's model. `script` gives each reply's parts, or throws. In a stream, `{ type: "error" }`
 * is passed on, `{ type: "break" }` cuts the connection, and `{ type: "stall" }` waits for an abort.
 */
export function scriptedModel(spec: string, script, finish = "stop") {
  const calls = [];
  function answer(call) {
    const reply = script(call, calls.push(call) - 1);
    const content = typeof reply === "string" ? [text(reply)] : reply;
    const reason = content.some(({ type }) => type === "tool-call") ? "tool-calls" : finish;
    const ending =
      spec === "v2"
        ? { finishReason: reason, usage: { inputTokens: 1, outputTokens: 1, totalTokens: 2 } }
        : {
            finishReason: { unified: reason, raw: reason },
            usage: { inputTokens: { total: 1 }, outputTokens: { total: 1 } },
          };
    return { content, ending };
  }

  async function* partsOf({ content, ending }, signal: AbortSignal) {
    for (const part of content) {
      if (part.type === "break") throw new Error("The connection was lost.");
      if (part.type === "stall") {
        if (!signal.aborted)
          await new Promise((resolve) => signal.addEventListener("abort", resolve));
        signal.throwIfAborted();
      }
      if (part.text === undefined) {
        yield part;
        continue;
      }
      yield { type: `${part.type}-start`, id: "0" };
      for (const delta of part.text.split(/(?= )/))
        yield { type: `${part.type}-delta`, id: "0", delta };
      yield { type: `${part.type}-end`, id: "0" };
    }
    yield { type: "finish", ...ending };
  }

  return {
    calls,
    specificationVersion: spec,
    provider: "local",
    modelId: "scripted",
    supportedUrls: {},
    async doGenerate(call) {
      const { content, ending } = answer(call);
      return { content, ...ending, warnings: [] };
    },
    doStream: async (call) => ({
      stream: ReadableStream.from(partsOf(answer(call), call.abortSignal)),
    }),
  };
}
