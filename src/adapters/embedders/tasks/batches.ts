// Larger batches are no faster on a CPU, and a query has to wait for the one that is running.
const MAX_BATCH_TEXTS = 16;
const MAX_BATCH_TOKENS = 288;

/** A word or a sign. Their count is much nearer to a tokenizer's than that of the characters. */
const TOKEN = /[a-z]{1,10}|\S/gi;

interface PlacedText {
  readonly text: string;
  readonly position: number;
}

/** The answer for each text, in order, from work that takes a batch at a time. */
export async function inBatches<Answer>(
  texts: readonly string[],
  work: (batch: string[]) => Promise<Answer[]>,
): Promise<Answer[]> {
  const answers: Answer[] = [];
  for (const batch of batchesByLength(texts)) {
    const rows = await work(batch.map(({ text }) => text));
    batch.forEach(({ position }, row) => (answers[position] = rows[row]!));
  }
  return answers;
}

/** Groups texts of like length, since a batch is padded to its longest. */
export function* batchesByLength(texts: readonly string[]): Generator<PlacedText[]> {
  const shortestFirst = texts
    .map((text, position) => ({ text, position, tokens: text.match(TOKEN)?.length ?? 0 }))
    .toSorted((a, b) => a.tokens - b.tokens);

  let batch: PlacedText[] = [];
  for (const next of shortestFirst) {
    const paddedTokens = (batch.length + 1) * next.tokens;
    const full = batch.length === MAX_BATCH_TEXTS || paddedTokens > MAX_BATCH_TOKENS;
    if (full && batch.length > 0) {
      yield batch;
      batch = [];
    }
    batch.push(next);
  }
  if (batch.length > 0) yield batch;
}
