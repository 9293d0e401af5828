// Larger batches are no faster on a CPU, and a query has to wait for the one that is running.
const MAX_BATCH_TEXTS = 16;
const MAX_BATCH_CHARACTERS = 1024;

export interface PlacedText {
  readonly text: string;
  readonly position: number;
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
