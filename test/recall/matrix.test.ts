import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Best } from "../../src/projections/best.ts";
import { VectorMatrix } from "../../src/projections/vector/matrix.ts";
import { paddedWidth, quantise } from "../../src/projections/vector/segment.ts";
import { likeliest } from "../../src/projections/vector/shortlist.ts";
import { range } from "../engine/support.ts";

/** Vectors around a few topics, all leaning one way by `lean`, as those of real models do. */
function clustered(count, dimensions, lean = 0) {
  let state = 1;
  const random = () => (state = (state * 48_271) % 0x7fffffff) / 0x7fffffff - 0.5;
  const noise = () => new Float32Array(dimensions).map(random);
  const [common, ...topics] = range(41).map(noise);
  return range(count).map((n) => {
    const vector = noise().map((value, i) => value + topics[n % 40][i] + lean * common[i]);
    const length = Math.hypot(...vector);
    return vector.map((value) => value / length);
  });
}

function matrixOf(vectors, { seqOf = (row) => row + 1, step = 1500 } = {}) {
  const width = paddedWidth(vectors[0].length);
  const codes = new Int8Array(vectors.length * width);
  const scales = Float32Array.from(vectors, (v, n) => quantise(v, 127, codes.subarray(n * width)));
  const seqs = Uint32Array.from(vectors, (_, row) => seqOf(row));
  const matrix = new VectorMatrix(width);
  // Newest first, as an index is built.
  for (let end = vectors.length; end > 0; end -= step) {
    matrix.add({ seqs, kinds: new Uint8Array(0), scales, codes }, Math.max(0, end - step), end);
  }
  return matrix;
}

function dot(a, b) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

function nearest(similarities, size, isAllowed = (_seq) => true) {
  const best = new Best(size);
  similarities.propose(best, isAllowed);
  return best.ranked();
}

const byCosine = (similarities, seqs) =>
  seqs.toSorted((a, b) => similarities.cosineOf(b) - similarities.cosineOf(a) || b - a);

describe("the vector matrix", () => {
  it.each([3, 384, 1000])("is within 0.02 of the exact cosine at %i dimensions", (dimensions) => {
    const [query, ...vectors] = clustered(500, dimensions);
    const similarities = matrixOf(vectors).compare(query);
    const errors = vectors.map((v, n) => Math.abs(similarities.cosineOf(n + 1) - dot(v, query)));
    expect(Math.max(...errors)).toBeLessThan(0.02);
    expect([similarities.cosineOf(0), similarities.cosineOf(500)]).toEqual([NaN, NaN]);
  });

  it.each([
    [128, 0],
    [200, 3],
    [1040, 0],
  ])(
    "finds the nearest of many by their sketches, at %i dimensions and a lean of %i",
    (dimensions, lean) => {
      const vectors = clustered(4620, dimensions, lean);
      const queries = vectors.splice(0, 15);
      const matrix = matrixOf(vectors);
      const found = queries.flatMap((query) => {
        const similarities = matrix.compare(query);
        const cosines = vectors.map((_, row) => [row + 1, similarities.cosineOf(row + 1)]);
        const exact = cosines.toSorted((a, b) => b[1] - a[1]).slice(0, 10);
        return nearest(similarities, 10).filter((seq) => exact.some(([each]) => each === seq));
      });
      expect(found.length).toBeGreaterThanOrEqual(0.97 * 10 * queries.length);
    },
  );

  it("finds the few rows that a filter allows, however far they are", () => {
    const [query, ...vectors] = clustered(5000, 128);
    const similarities = matrixOf(vectors).compare(query);
    const allowed = [1, 777, 4999];
    expect(nearest(similarities, 10, (seq) => allowed.includes(seq))).toEqual(
      byCosine(similarities, allowed),
    );
  });

  it("counts a long message once, by its nearest passage", () => {
    const [query, ...others] = clustered(4500, 128);
    const passages = range(600).map((n) =>
      query.map((v, i) => v + (n === 7 ? 0 : others[n][i] / 9)),
    );
    const seqOf = (row) => Math.max(1, row - 598);
    const similarities = matrixOf([...passages, ...others], { seqOf, step: 6000 }).compare(query);
    const seqs = nearest(similarities, 10);
    expect([seqs[0], new Set(seqs).size, similarities.passageOf(1)]).toEqual([1, 10, 7]);
  });

  it("lets searches take turns, and takes a vector of zeros", () => {
    const vectors = [...clustered(4200, 128), new Float32Array(128)];
    const matrix = matrixOf(vectors);
    const [first, second, zeros] = [0, 1, 4200].map((row) => matrix.compare(vectors[row]));
    expect([first, second, first].map((each) => nearest(each, 1))).toEqual([[1], [2], [1]]);
    expect([first.cosineOf(4201), zeros.cosineOf(1)]).toEqual([0, 0]);
    expect(nearest(zeros, 2)).toHaveLength(2);
  });
});

describe("choosing the best", () => {
  const scores = fc.array(fc.nat(30), { maxLength: 600, size: "max" });
  const expected = (values, size, isAllowed = (_seq) => true) =>
    [...values.keys()]
      .filter(isAllowed)
      .toSorted((a, b) => values[b] - values[a] || b - a)
      .slice(0, size);

  it("agrees with sorting, and gives ties to the newer", () => {
    fc.assert(
      fc.property(scores, fc.integer({ min: 1, max: 40 }), (values, size) => {
        const best = new Best(size);
        values.forEach((score, seq) => best.offer(seq, score));
        expect(best.ranked()).toEqual(expected(values, size));
      }),
    );
  });

  it("shortlists the same, whatever its sample made of the floor", () => {
    const [size, every] = [fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 9 })];
    fc.assert(
      fc.property(scores, size, every, (values, count, step) => {
        const isAllowed = (seq) => seq % step === 0;
        const kept = likeliest(
          Uint32Array.from(values.keys()),
          Uint16Array.from(values),
          count,
          isAllowed,
        );
        expect(new Set(kept)).toEqual(new Set(expected(values, count, isAllowed)));
      }),
    );
  });
});
