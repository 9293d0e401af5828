/** A linear ranker with a softmax loss, fitted by Newton's method. */
import { SIGNALS } from "../../src/projections/recall/signals.ts";

const STEPS = 8;
/** Holds a signal that never varies at 0. */
const RIDGE = 0.5;

/** One question's candidates. */
export interface Example {
  /** The signals of each. */
  readonly rows: readonly (readonly number[])[];
  /** The share of the question's evidence that each is. */
  readonly worth: readonly number[];
}

const dot = (a: readonly number[], b: readonly number[]): number =>
  a.reduce((sum, value, i) => sum + value * b[i]!, 0);

export const recallOf = ({ rows, worth }: Example, weights: readonly number[]): number =>
  rows
    .map((row, place) => ({ score: dot(row, weights), worth: worth[place]! }))
    .toSorted((a, b) => b.score - a.score)
    .slice(0, 10)
    .reduce((sum, candidate) => sum + candidate.worth, 0);

export function fitted(examples: readonly Example[]): number[] {
  let weights = SIGNALS.map(() => 0);
  for (let step = 0; step < STEPS; step++) {
    const slope = weights.map((weight) => RIDGE * weight);
    const curvature = weights.map((_, i) => weights.map((__, j) => (i === j ? RIDGE : 0)));
    for (const example of examples) addDerivatives(example, weights, slope, curvature);
    const change = solved(curvature, slope);
    // The loss is far from quadratic at first, and a whole step would overshoot.
    const rate = Math.min(1, (step + 1) / 4);
    weights = weights.map((weight, i) => weight - rate * change[i]!);
  }
  return weights;
}

function addDerivatives(
  { rows, worth }: Example,
  weights: number[],
  slope: number[],
  curvature: number[][],
) {
  const odds = rows.map((row) => Math.exp(dot(row, weights)));
  const [all, reachable] = [odds, worth].map((list) => list.reduce((a, b) => a + b, 0));
  const means = weights.map((_, i) =>
    rows.reduce((sum, row, n) => sum + (odds[n]! / all!) * row[i]!, 0),
  );
  for (const [n, row] of rows.entries()) {
    const chance = (reachable! * odds[n]!) / all!;
    const offsets = row.map((value, i) => value - means[i]!);
    for (let i = 0; i < offsets.length; i++) {
      slope[i]! -= worth[n]! * offsets[i]!;
      for (let j = 0; j < offsets.length; j++)
        curvature[i]![j]! += chance * offsets[i]! * offsets[j]!;
    }
  }
}

/** Gauss–Jordan elimination, which needs no pivoting for a positive definite matrix. */
function solved(matrix: number[][], values: number[]): number[] {
  let rows = matrix.map((row, i) => [...row, values[i]!]);
  for (let i = 0; i < rows.length; i++) {
    const pivot = rows[i]!.map((value, _, row) => value / row[i]!);
    rows = rows.map((row, n) =>
      n === i ? pivot : row.map((value, j) => value - row[i]! * pivot[j]!),
    );
  }
  return rows.map((row) => row.at(-1)!);
}
