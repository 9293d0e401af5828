import { expect, onTestFinished } from "vitest";
import { type OnDeviceOptions, onDeviceReranker } from "../../src/adapters/embedders/on-device.ts";

/** A reranker that closes with the test. */
export function testReranker(options: OnDeviceOptions) {
  const reranker = onDeviceReranker(options);
  onTestFinished(() => reranker.close());
  return (query: string, texts: string[]) =>
    reranker.rerank(query, texts, { signal: new AbortController().signal });
}

export const unavailable = (message: RegExp) => ({
  name: "AnnalsError",
  code: "reranker_unavailable",
  message: expect.stringMatching(message),
});
