/** The chunks, sources and vectors of a vector package: the very bytes that were verified, held in memory. */
import { endianness } from "node:os";
import * as Schema from "effect/Schema";
import { NullOr, Struct, optionalKey } from "effect/Schema";
import { AnnalsError } from "../../../domain/errors.ts";
import type { JsonObject } from "../../../domain/ports/memory-runtime.ts";
import { quoted } from "../../../domain/text.ts";
import { AnyObject } from "../../../domain/wire/shapes.ts";
import { type FileRef, fileError, readBytes } from "../files.ts";
import { MIB } from "../files/bytes.ts";
import { REINSTALL } from "../files/hashes.ts";
import { Text } from "../files/manifest.ts";
import { checkBuild, type Hashes } from "./built.ts";
import { jsonLines } from "./json-lines.ts";
import type { VectorKnowledge } from "./manifest.ts";

/** Under 2 GiB, which is the most that Node hashes in one call. */
const LIMIT = { maxBytes: 2048 * MIB - 1 };

const ChunkLine = Struct({
  id: Text,
  source_id: Text,
  text: Text,
  metadata: optionalKey(NullOr(AnyObject)),
});

const SourceLine = Struct({
  id: Text,
  title: optionalKey(NullOr(Schema.String)),
  uri: optionalKey(NullOr(Schema.String)),
});

export type Chunk = typeof ChunkLine.Type;
export type Source = typeof SourceLine.Type & JsonObject;

export interface Corpus {
  /** How many chunks there are, and so how many rows of vectors. */
  readonly count: number;
  readonly dimensions: number;
  readonly hashes: Hashes;
  /** Row after row. Not a copy, so it must not be changed. */
  readonly vectors: Float32Array;
  chunk(row: number): Chunk;
  source(id: string): Source;
  sources(): Iterable<Source>;
  /** For loading another backend. Each vector is a view of `vectors`. */
  rows(): Iterable<{ chunk: Chunk; source: Source; vector: Float32Array }>;
}

export async function loadCorpus(root: string, declared: VectorKnowledge): Promise<Corpus> {
  const { chunks_path, sources_path } = declared.corpus;
  const { vectors_path, dimensions } = declared.embedding;
  const bytes = {
    chunks: await readBytes(root, chunks_path, LIMIT),
    sources: await readBytes(root, sources_path, LIMIT),
    vectors: await readBytes(root, vectors_path, LIMIT),
  };
  const sources = jsonLines({ root, path: sources_path }, bytes.sources, SourceLine);
  const chunks = jsonLines({ root, path: chunks_path }, bytes.chunks, ChunkLine, (one, place) => {
    if (sources.rowById.has(one.source_id)) return;
    const problem = `names ${quoted(one.source_id)}, which is not in ${sources_path}. Add it there.`;
    throw fileError(place, ["source_id"], problem);
  });
  const { count } = chunks;
  const hashes = await checkBuild(root, declared, bytes, { chunks: count, sources: sources.count });
  const vectors = floatsOf({ root, path: vectors_path }, bytes.vectors, count, dimensions);

  function chunk(row: number): Chunk {
    if (Number.isInteger(row) && row >= 0 && row < count) return chunks.at(row);
    throw new AnnalsError("not_found", `There is no row ${row}. The corpus has ${count}, from 0.`);
  }
  function source(id: string): Source {
    const row = sources.rowById.get(id);
    if (row !== undefined) return sources.at(row);
    throw new AnnalsError("not_found", `${sources_path} has no ${quoted(id)}. Check the id.`);
  }
  return {
    count,
    dimensions,
    hashes,
    vectors,
    chunk,
    source,
    *sources() {
      for (let row = 0; row < sources.count; row++) yield sources.at(row);
    },
    *rows() {
      for (let row = 0; row < count; row++) {
        const one = chunk(row);
        const vector = vectors.subarray(row * dimensions, (row + 1) * dimensions);
        yield { chunk: one, source: source(one.source_id), vector };
      }
    },
  };
}

function floatsOf(file: FileRef, bytes: Uint8Array, rows: number, dimensions: number) {
  const needed = rows * dimensions * Float32Array.BYTES_PER_ELEMENT;
  if (bytes.length !== needed) {
    const problem = `has ${bytes.length} bytes, and ${rows} chunks of ${dimensions} f32 values take ${needed}. ${REINSTALL}`;
    throw fileError(file, [], problem);
  }
  if (endianness() === "BE") Buffer.from(bytes.buffer, 0, needed).swap32();
  const floats = new Float32Array(bytes.buffer, 0, rows * dimensions);
  for (let index = 0; index < floats.length; index++) {
    if (Number.isFinite(floats[index])) continue;
    const row = Math.floor(index / dimensions);
    throw fileError(file, [], `has a value that is not finite in row ${row}. Embed it again.`);
  }
  return floats;
}
