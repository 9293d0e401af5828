import { openAnnals } from "../../src/index.ts";
import { readRows, share } from "./rows.ts";

interface Row {
  previous?: string;
  message: string;
  has_fact: boolean;
}

/** Whether a message, observed after the turn before it in an empty scope, saves anything. */
export async function evaluateExtraction(path: string): Promise<void> {
  const rows = await readRows<Row>(path, ["message", "has_fact"]);
  // The extractor does not use the embedder, so leaving that off changes only the time.
  const annals = await openAnnals({ store: ":memory:", embedder: false });
  const results: { hasFact: boolean; saves: boolean }[] = [];
  try {
    for (const [index, { previous, message, has_fact: hasFact }] of rows.entries()) {
      const scope = annals.scope({ row: `${index}` });
      const turns = [
        { role: "assistant", content: previous ?? "" },
        { role: "user", content: message },
      ] as const;
      const messages = turns.filter(({ content }) => content.trim() !== "");
      const { messageIds } = await scope.observe({ conversation: "c", messages });
      const { saved, failed } = await scope.outcome(messageIds);
      if (failed[0]) throw new Error(`Row ${index + 1} failed: ${failed[0].reason}`);
      results.push({ hasFact, saves: saved.length > 0 });
    }
  } finally {
    await annals.close();
  }

  const rowOf = (hasFact: boolean) => {
    const group = results.filter((result) => result.hasFact === hasFact);
    return { messages: group.length, "save something, %": share(group, ({ saves }) => saves) };
  };
  const groups = { "with a fact": rowOf(true), without: rowOf(false) };
  console.table(
    Object.fromEntries(Object.entries(groups).filter(([, { messages }]) => messages > 0)),
  );
  const balanced =
    (groups["with a fact"]["save something, %"] + 100 - groups.without["save something, %"]) / 2;
  if (!Number.isNaN(balanced)) console.log(`Balanced accuracy: ${balanced.toFixed(1)}`);
}
