import { openAnnals, type OpenOptions } from "../../src/index.ts";
import { type Chat, readChats } from "./locomo.ts";

const CUT_OFFS = [5, 10, 20];

interface Answer {
  chat: string;
  category: number;
  /** The share of the question's evidence among the top turns, for each cut-off. */
  found: number[];
}

export async function evaluateRecall(path: string, reranker?: string): Promise<void> {
  const chats = await readChats(path);
  const words = await answer(chats, { embedder: false });
  const hybrid = await answer(chats, {});
  const reranked = reranker === undefined ? undefined : await answer(chats, { reranker });
  const slices = (key: "chat" | "category") =>
    [...new Set(hybrid.map((a) => a[key]))]
      .toSorted((a, b) => String(a).localeCompare(String(b)))
      .map((value) => [`  ${key} ${value}`, rowOf(hybrid.filter((a) => a[key] === value))]);

  console.table(
    Object.fromEntries([
      ["words only", rowOf(words)],
      ["hybrid", rowOf(hybrid)],
      ...slices("category"),
      ...slices("chat"),
      ...(reranked ? [["reranked", rowOf(reranked)]] : []),
    ]),
  );
}

async function answer(chats: Chat[], options: OpenOptions): Promise<Answer[]> {
  const annals = await openAnnals({ store: ":memory:", ...options });
  try {
    const answers: Answer[] = [];
    for (const { name, sessions, questions } of chats) {
      const scope = annals.scope({ chat: name });
      for (const session of sessions) await scope.observe(session);
      await annals.idle();
      for (const { text, category, evidence } of questions) {
        const { hits, coverage } = await scope.recall(text, {
          only: "passages",
          limit: Math.max(...CUT_OFFS),
        });
        if (options.embedder !== false && !coverage.semantic.complete) {
          throw new Error(`Hybrid recall cannot be measured. ${coverage.semantic.reason}`);
        }
        if (coverage.reranker) throw new Error(coverage.reranker.reason);
        const isEvidence = hits.map((hit) => hit.type === "passage" && evidence.has(hit.messageId));
        const found = CUT_OFFS.map(
          (k) => isEvidence.slice(0, k).filter(Boolean).length / evidence.size,
        );
        answers.push({ chat: name, category, found });
      }
    }
    return answers;
  } finally {
    await annals.close();
  }
}

const rowOf = (answers: Answer[]) => ({
  questions: answers.length,
  ...Object.fromEntries(
    CUT_OFFS.map((k, index) => {
      const mean = answers.reduce((sum, { found }) => sum + found[index]!, 0) / answers.length;
      return [`recall@${k}`, Number((100 * mean).toFixed(1))];
    }),
  ),
});
