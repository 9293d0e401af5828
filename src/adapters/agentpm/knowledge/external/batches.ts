/** Groups items for requests. One that is over `maxBytes` goes alone. */
export function* batchesOf<T>(
  items: Iterable<T>,
  bytesOf: (item: T) => number,
  { maxItems, maxBytes }: { readonly maxItems: number; readonly maxBytes: number },
): Generator<T[]> {
  let [batch, total] = [[] as T[], 0];
  for (const item of items) {
    const bytes = bytesOf(item);
    if (batch.length > 0 && (batch.length === maxItems || total + bytes > maxBytes)) {
      yield batch;
      [batch, total] = [[], 0];
    }
    batch.push(item);
    total += bytes;
  }
  if (batch.length > 0) yield batch;
}
