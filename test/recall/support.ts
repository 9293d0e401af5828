export { open, recalled as found } from "../api/support.ts";

export const say = (scope, conversation, ...turns) =>
  scope.observe({
    conversation,
    messages: turns.map((turn, index) => ({
      id: `m${index}`,
      role: "user",
      ...(typeof turn === "string" ? { content: turn } : turn),
    })),
  });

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
