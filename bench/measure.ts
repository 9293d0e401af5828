export interface Figure {
  what: string;
  value: number;
  unit: string;
  atMost?: number;
}

/** Works in a scratch folder, and yields each figure as it is measured. */
export type Benchmark = (scratch: string) => AsyncGenerator<Figure>;

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2;
}
