/** What a backend must hold of a package. It keeps a digest of each row, and none of the text. */
import { createHash } from "node:crypto";
import { AnnalsError } from "../../../../domain/errors.ts";
import { scoreOf } from "../answers.ts";
import type { Corpus } from "../corpus.ts";
import type { KnowledgePackage } from "../package.ts";
import { searchable } from "../search.ts";

const DIGEST_BYTES = 32;

/** As a backend's columns or metadata. */
export type Stamp = Readonly<
  Record<"package" | "version" | "corpus_hash" | "vectors_hash" | "embedding_space", string>
>;

/** One chunk as it is stored. */
export interface Entry {
  readonly row: number;
  /** JSON, as is `source`. As text it keeps its nesting, its nulls and its key order anywhere. */
  readonly chunk: string;
  readonly source: string;
  readonly vector: Float32Array;
}

export interface Edition {
  readonly stamp: Stamp;
  readonly count: number;
  readonly dimensions: number;
  /** The least and the greatest. A package that says it is normalized need not be exactly so. */
  readonly norms: readonly [number, number];
  /** Of every row, in order. */
  readonly digests: Buffer;
}

export const normOf = (vector: Float32Array): number => Math.sqrt(scoreOf(vector, vector));

export function* entriesOf(contents: Corpus): Generator<Entry> {
  let row = 0;
  for (const { chunk, source, vector } of contents.rows())
    yield { row: row++, chunk: JSON.stringify(chunk), source: JSON.stringify(source), vector };
}

export function editionOf(knowledge: KnowledgePackage): Edition {
  const { name, version, mode } = knowledge.bound;
  if (mode === "context")
    throw new AnnalsError(
      "unsupported",
      `${name} has documents and no vectors, so a vector database cannot hold it. Leave it to the built-in runtime.`,
    );
  const { space, contents } = searchable(knowledge);
  const { count, dimensions, hashes } = contents;
  const digests = Buffer.alloc(count * DIGEST_BYTES);
  let [least, greatest] = [Infinity, 0];
  for (const entry of entriesOf(contents)) {
    digestOf(entry).copy(digests, entry.row * DIGEST_BYTES);
    const norm = normOf(entry.vector);
    [least, greatest] = [Math.min(least, norm), Math.max(greatest, norm)];
  }
  const stamp = {
    package: name,
    version,
    corpus_hash: hashes.corpus,
    vectors_hash: hashes.vectors,
    embedding_space: JSON.stringify(space),
  };
  return { stamp, count, dimensions, norms: [least, greatest], digests };
}

/** Postgres computes the same in SQL, so the floats are big-endian, as it sends them. */
function digestOf({ row, chunk, source, vector }: Entry): Buffer {
  const floats = new DataView(new ArrayBuffer(vector.byteLength));
  // Adding 0 turns -0 into the 0 that it is stored as.
  vector.forEach((value, index) => floats.setFloat32(4 * index, value + 0));
  return createHash("sha256").update(`${row}\n${chunk}\n${source}\n`).update(floats).digest();
}

export function isOf({ digests }: Edition, entry: Entry): boolean {
  const start = entry.row * DIGEST_BYTES;
  return digestOf(entry).equals(digests.subarray(start, start + DIGEST_BYTES));
}

/** Like each of the problems below, it completes "The backend …". */
export const ABSENT = "does not hold it";
export const ALTERED = "holds a chunk that is not the package's";

export const countProblem = ({ count }: Edition, found: number): string | undefined =>
  found === count ? undefined : `holds ${found} chunks, and the package has ${count}`;

export function stampProblem({ stamp }: Edition, found: Partial<Record<keyof Stamp, unknown>>) {
  const field = (Object.keys(stamp) as (keyof Stamp)[]).find((key) => found[key] !== stamp[key]);
  if (field === undefined) return undefined;
  const held = typeof found[field] === "string" ? found[field] : "(none)";
  return `holds it with the ${field.replace("_", " ")} ${held}, and the package's is ${stamp[field]}`;
}
