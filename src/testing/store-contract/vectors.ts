/** Vector search, in a store that has it. */
import type { VectorSearch } from "../../domain/ports/vector-search.ts";
import { expectSame as same } from "../expectations.ts";
import { A, B, sampleAppend, sampleCommit } from "../store-samples.ts";
import type { Check } from "./check.ts";

const rowsOf = (...rows: [seq: number, scale: number, codes: number[]][]) => ({
  seqs: Uint32Array.from(rows, ([seq]) => seq),
  scales: Float32Array.from(rows, ([, scale]) => scale),
  codes: Int8Array.from(rows.flatMap((row) => row[2])),
});

const SAMPLE = rowsOf([1, 0.5, [127, -127]], [2, 1, [1, 0]], [2, 2, [0, 3]]);

async function productsIn(vectors: VectorSearch, stream = A): Promise<string[]> {
  const found = await vectors.products(stream, "p", Int16Array.of(2047, 1));
  return Array.from(
    found?.seqs ?? [],
    (seq, row) => `${seq}.${found?.passages[row]}=${found?.values[row]}`,
  ).toSorted();
}

export const VECTOR_CHECKS: Record<string, Check> = {
  async "compares one stream's vectors with a query, if it searches"({ log, blobs, vectors }) {
    if (!vectors) return;
    await log.append([sampleAppend(A, 0, 2), sampleAppend(B, 0, 2)]);
    await blobs.commit(sampleCommit({ vectors: SAMPLE }));
    await blobs.commit(sampleCommit({ projection: "other", vectors: rowsOf([1, 1, [9, 9, 9]]) }));
    same(await productsIn(vectors), ["1.0=129921", "2.0=2047", "2.1=6"], "products");
    same(await productsIn(vectors, B), [], "another stream");
    same(await vectors.products(A, "p", Int16Array.of(1, 2, 3)), undefined, "another width");
    same([...((await vectors.codes(A, "p", 2)) ?? [])], [1, 0], "an event's codes");
    same(await vectors.seqs(A, "p", 1, 2), [2, 2], "a stretch");
  },

  async "replaces, erases and drops vectors, if it searches"({ log, blobs, vectors }) {
    if (!vectors) return;
    await log.append([sampleAppend(A, 0, 2)]);
    await blobs.commit(sampleCommit({ vectors: SAMPLE }));
    await blobs.commit(sampleCommit({ expected: "gone", vectors: rowsOf([1, 1, [0, 0]]) }));
    await blobs.commit(sampleCommit({ expected: "first", vectors: rowsOf([2, 1, [0, 5]]) }));
    same(await productsIn(vectors), ["1.0=129921", "2.0=5"], "once an event's are replaced");
    await log.append([sampleAppend(A, 2, 3, { erase: [1] })]);
    same(await productsIn(vectors), ["2.0=5"], "after an erasure");
    await blobs.drop(A, "p");
    same(await productsIn(vectors), [], "after a drop");
  },
};
