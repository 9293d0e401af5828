import { onTestFinished } from "vitest";
import {
  listen,
  statelessHandler,
  type StatelessHandlerOptions,
} from "../../src/hosts/http/index.ts";
import type { Embedder, Hearing, Summariser } from "../../src/index.ts";
import { poster } from "./support.ts";

const claim = (text: string) => ({ text, kind: "fact", isImported: false });

export const MEMORIES = ["I like tea", "I like jazz", "I have a cat"].map(claim);

export const HEARING: Hearing = {
  memory: claim("I moved to Bergen"),
  candidates: [{ ...claim("I live in Oslo"), isOlder: true, similarity: 0.7 }],
};

export const wordy: Embedder = {
  id: "wordy",
  embed: async (texts) => texts.map((text) => Float32Array.of(text.length, 0.1)),
};

/** Merges the first two memories, in new words each time. */
export const merging: Summariser = {
  id: "merging",
  profile: async (memories) =>
    memories.length < 2 ? [] : [{ text: `Two of ${memories.length}`, cites: [0, 1] }],
  conversation: async () => "",
};

/** A stateless server on a loopback port of its own, which knows the token "owner". */
export async function helping(options: Partial<StatelessHandlerOptions> = {}) {
  const handler = statelessHandler({
    access: (token) => (token === "owner" ? [] : undefined),
    embedder: false,
    ...options,
  });
  const { port, close } = await listen(handler);
  onTestFinished(() => close({ graceMs: 0 }).then(handler.close));
  const url = `http://127.0.0.1:${port}`;
  return { url, remote: { url, token: "owner" }, post: poster(url) };
}
