import { type Hit, openAnnals, type OpenOptions } from "../../src/index.ts";
import { type Chat, readChats } from "./locomo.ts";

const CUT_OFFS = [5, 10, 20];

type Only = "passages" | undefined;

interface Answer {
  chat: string;
  category: number;
  /** The share of the question's evidence among the top turns, for each cut-off. */
  found: number[];
}

export async function evaluateRecall(path: string, reranker?: string): Promise<void> {
  const chats = await readChats(path);
  const [words] = await answer(chats, { embedder: false }, ["passages"]);
  const [hybrid = [], mixed] = await answer(chats, {}, ["passages", undefined]);
  const [reranked] = reranker ? await answer(chats, { reranker }, ["passages"]) : [];
  const slices = (key: "chat" | "category") =>
    [...new Set(hybrid.map((a) => a[key]))]
      .toSorted((a, b) => String(a).localeCompare(String(b)))
      .map((value) => [`  ${key} ${value}`, rowOf(hybrid.filter((a) => a[key] === value))]);

  console.table(
    Object.fromEntries([
      ["words only", rowOf(words!)],
      ["hybrid", rowOf(hybrid)],
      ...slices("category"),
      ...slices("chat"),
      ["with memories", rowOf(mixed!)],
      ...(reranked ? [["reranked", rowOf(reranked)]] : []),
    ]),
  );
}

/** One list of answers for each of `kinds`. */
async function answer(chats: Chat[], options: OpenOptions, kinds: Only[]): Promise<Answer[][]> {
  await using annals = await openAnnals({ store: ":memory:", ...options });
  const answers = kinds.map((): Answer[] => []);
  for (const { name, sessions, questions } of chats) {
    const scope = annals.scope({ chat: name });
    for (const session of sessions) await scope.observe(session);
    await annals.idle();
    for (const [kind, only] of kinds.entries()) {
      for (const { text, category, evidence } of questions) {
        const { hits, coverage } = await scope.recall(text, { only, limit: Math.max(...CUT_OFFS) });
        if (options.embedder !== false && !coverage.semantic.complete) {
          throw new Error(`Hybrid recall cannot be measured. ${coverage.semantic.reason}`);
        }
        if (coverage.reranker) throw new Error(coverage.reranker.reason);
        const found = CUT_OFFS.map((k) => shareOf(evidence, hits.slice(0, k)));
        answers[kind]!.push({ chat: name, category, found });
      }
    }
  }
  return answers;
}

/** A memory stands for the turns that it came from. */
function shareOf(evidence: ReadonlySet<string>, hits: readonly Hit[]): number {
  const turns = hits.flatMap((hit) => (hit.type === "memory" ? hit.memory.sources : [hit]));
  const found = [...evidence].filter((id) => turns.some(({ messageId }) => messageId === id));
  return found.length / evidence.size;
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
