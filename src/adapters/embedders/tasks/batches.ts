// Larger batches are no faster on a CPU, and a query has to wait for the one that is running.
const MAX_BATCH_TEXTS = 16;
const MAX_BATCH_CHARACTERS = 1024;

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
    .map((text, position) => ({ text, position }))
    .toSorted((a, b) => a.text.length - b.text.length);

  let batch: PlacedText[] = [];
  for (const next of shortestFirst) {
    const paddedCharacters = (batch.length + 1) * next.text.length;
    const full = batch.length === MAX_BATCH_TEXTS || paddedCharacters > MAX_BATCH_CHARACTERS;
    if (full && batch.length > 0) {
      yield batch;
      batch = [];
    }
    batch.push(next);
  }
  if (batch.length > 0) yield batch;
}
