import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";
import { onDeviceEmbedder, type OnDeviceOptions } from "../../src/adapters/embedders/on-device.ts";
import type { EmbedOptions } from "../../src/domain/ports/embedder.ts";

export const projectRoot = fileURLToPath(new URL("../..", import.meta.url));

export const embedderUrl = new URL("../../src/adapters/embedders/on-device.ts", import.meta.url);

export const deno = join(projectRoot, "node_modules/deno/bin.cjs");

/** An embedder that closes with the test, and whose `embed` has default options. */
export function testEmbedder(options: OnDeviceOptions) {
  const embedder = onDeviceEmbedder(options);
  onTestFinished(() => embedder.close());
  return {
    ...embedder,
    embed: (texts: string[], overrides: Partial<EmbedOptions> = {}) =>
      embedder.embed(texts, {
        purpose: "document",
        signal: new AbortController().signal,
        ...overrides,
      }),
  };
}

export const unavailable = (message: RegExp) => ({
  name: "AnnalsError",
  code: "embedder_unavailable",
  message: expect.stringMatching(message),
});

/** Rejects unless the program exits by itself, in time and with success. */
export const runProgram = (
  program: string,
  args: string[],
  { cwd = projectRoot, env = process.env, timeout = 90_000 } = {},
) => promisify(execFile)(program, args, { cwd, env, timeout, killSignal: "SIGKILL" });
