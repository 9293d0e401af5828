import { openAnnals, type Scope } from "../../src/index.ts";
import { readRows, share } from "./rows.ts";

interface Row {
  older: string;
  newer: string;
  label: string;
  first_person?: boolean;
}

interface Result {
  row: Row;
  /** Of its two texts, how many gave a memory. */
  textsKept: number;
  isRetired: boolean;
  /** Retired as changed or wrong, and not as said again. */
  isReplaced: boolean;
  isLinked: boolean;
}

const [EARLIER, LATER] = ["2025-03-01T12:00:00Z", "2025-04-01T12:00:00Z"];

/** A text goes in whole, as a memory, or as a message from which facts are distilled first. */
const WAYS_IN = {
  remember: (scope: Scope, text: string, saidAt: string) => scope.remember(text, { saidAt }),
  observe: (scope: Scope, content: string, at: string) =>
    scope.observe({ conversation: at, messages: [{ role: "user", content, at }] }),
};

/** What becomes of one text when another follows it a month later, in an empty scope. */
export async function evaluateJudge(path: string): Promise<void> {
  const rows = await readRows<Row>(path, ["older", "newer", "label"]);
  for (const [name, give] of Object.entries(WAYS_IN)) {
    const results: Result[] = [];
    const annals = await openAnnals({ store: ":memory:" });
    try {
      for (const [index, row] of rows.entries()) {
        const scope = annals.scope({ row: `${index}` });
        await give(scope, row.older, EARLIER);
        await give(scope, row.newer, LATER);
        await annals.idle();
        results.push(await resultOf(scope, row));
      }
    } finally {
      await annals.close();
    }
    console.log(`Through ${name}():`);
    report(results);
  }
}

async function resultOf(scope: Scope, row: Row): Promise<Result> {
  const { semantic } = await scope.coverage();
  if (!semantic.complete) throw new Error(`The default cannot be measured. ${semantic.reason}`);
  const { items } = await scope.list({ status: "all" });
  const isRetired = items.some(({ retiredAs }) => retiredAs !== undefined);
  return {
    row,
    textsKept: new Set(items.map(({ saidAt }) => saidAt)).size,
    isRetired,
    isReplaced: items.some(
      ({ saidAt, retiredAs }) =>
        saidAt === EARLIER && (retiredAs === "update" || retiredAs === "correction"),
    ),
    isLinked: isRetired || items.some(({ contradicts }) => contradicts.length > 0),
  };
}

function report(results: readonly Result[]): void {
  const labels = [...new Set(results.map(({ row }) => row.label))].toSorted();
  const table = labels.map((label) => {
    const group = results.filter(({ row }) => row.label === label);
    const texts = group.flatMap(({ textsKept }) => [textsKept > 0, textsKept > 1]);
    const figures = {
      pairs: group.length,
      "texts kept, %": share(texts, Boolean),
      "retired, %": share(group, ({ isRetired }) => isRetired),
      "replaced, %": share(group, ({ isReplaced }) => isReplaced),
      "any link, %": share(group, ({ isLinked }) => isLinked),
    };
    return [label, figures];
  });
  console.table(Object.fromEntries(table));

  const firstPerson = results.filter(({ row }) => row.first_person);
  if (firstPerson.length === 0) return;
  const accuracy = share(
    firstPerson,
    ({ row, isLinked }) => isLinked === (row.label === "contradiction"),
  );
  console.log(`Accuracy on the ${firstPerson.length} first-person pairs: ${accuracy}`);
}
