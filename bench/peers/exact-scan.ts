import { DIMENSIONS } from "./look-up.ts";

/** Compares a query with every unit vector, in one flat array, and gives the nearest rows. */
export function exactScan(vectors: readonly Float32Array[]) {
  const matrix = new Float32Array(vectors.length * DIMENSIONS);
  vectors.forEach((vector, row) => matrix.set(vector, row * DIMENSIONS));

  return (query: Float32Array, k: number): number[] => {
    const best: { row: number; cosine: number }[] = [];
    let floor = -Infinity;
    for (let row = 0; row < vectors.length; row++) {
      const cosine = dot(query, matrix, row * DIMENSIONS);
      if (cosine <= floor) continue;
      best.splice(best.findLastIndex((kept) => kept.cosine >= cosine) + 1, 0, { row, cosine });
      if (best.length > k) best.pop();
      if (best.length === k) floor = best.at(-1)!.cosine;
    }
    return best.map(({ row }) => row);
  };
}

/** Four sums, so that no addition waits for the one before it. */
function dot(query: Float32Array, matrix: Float32Array, start: number): number {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  for (let i = 0, at = start; i < query.length; i += 4, at += 4) {
    a += query[i]! * matrix[at]!;
    b += query[i + 1]! * matrix[at + 1]!;
    c += query[i + 2]! * matrix[at + 2]!;
    d += query[i + 3]! * matrix[at + 3]!;
  }
  return a + b + c + d;
}
