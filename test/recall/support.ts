import { onTestFinished } from "vitest";
import { openAnnals } from "../../src/index.ts";
import { withoutLearning } from "../without-learning.ts";

export async function open(options = {}) {
  const annals = await openAnnals({
    store: ":memory:",
    embedder: false,
    ...withoutLearning,
    ...options,
  });
  onTestFinished(() => annals.close());
  return { annals, ana: annals.scope({ user: "ana" }) };
}

export const say = (scope, conversation, ...turns) =>
  scope.observe({
    conversation,
    messages: turns.map((turn, index) => ({
      id: `m${index}`,
      role: "user",
      ...(typeof turn === "string" ? { content: turn } : turn),
    })),
  });

export const found = async (scope, query, options?) =>
  (await scope.recall(query, options)).hits.map(({ text }) => text);

/** One dimension for each topic, so that texts are near exactly when they share one. */
export const topicEmbedder = (...topics: RegExp[]) => ({
  id: "topics",
  dimensions: topics.length + 1,
  embed: async (texts) =>
    texts.map((text) => {
      const held = topics.map((topic) => Number(topic.test(text)));
      return Float32Array.from([...held, held.includes(1) ? 0 : 1]);
    }),
});
