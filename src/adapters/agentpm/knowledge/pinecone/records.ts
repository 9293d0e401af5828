/** A chunk as a Pinecone record. Its id is its row, since a chunk's own may be long or not ASCII. */
import type { PineconeRecord } from "@pinecone-database/pinecone";
import { AnnalsError } from "../../../../domain/errors.ts";
import { quoted } from "../../../../domain/text.ts";
import type { Chunk } from "../corpus.ts";
import type { Edition, Entry } from "../external/edition.ts";

const MAX_METADATA_BYTES = 40_000;

export const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** Each version of each package has its own, and a load clears it of all else. */
export const namespaceOf = ({ stamp }: Edition): string =>
  `annals:${stamp.package}@${stamp.version}`;

/** NaN for an id that no load would write. */
export const rowOf = (id: string): number => (/^(?:0|[1-9]\d*)$/.test(id) ? Number(id) : NaN);

export function* recordsOf(
  { stamp }: Edition,
  entries: Iterable<Entry>,
): Generator<PineconeRecord> {
  for (const { row, chunk, source, vector } of entries)
    yield { id: `${row}`, values: [...vector], metadata: { ...stamp, chunk, source } };
}

export function entryOf({ id, values = [], metadata }: PineconeRecord): Entry {
  const [chunk, source] = [String(metadata?.chunk), String(metadata?.source)];
  return { row: rowOf(id), chunk, source, vector: Float32Array.from(values) };
}

/** Before anything is written, so that a refusal leaves the index as it was. */
export function checkStorable(edition: Edition, entries: Iterable<Entry>): void {
  const { stamp } = edition;
  for (const { chunk, source, vector } of entries) {
    const refuse = (code: "too_large" | "unsupported", problem: string) =>
      new AnnalsError(
        code,
        `The chunk ${quoted((JSON.parse(chunk) as Chunk).id)} of ${stamp.package} ${problem}, or load the package into Postgres.`,
      );
    const bytes = bytesOf({ ...stamp, chunk, source });
    if (bytes > MAX_METADATA_BYTES)
      throw refuse(
        "too_large",
        `takes ${bytes} bytes with its source, and a Pinecone record holds ${MAX_METADATA_BYTES}. Split it`,
      );
    if (vector.every((value) => value === 0))
      throw refuse("unsupported", "has a vector of zeros, which Pinecone refuses. Embed it again");
  }
}
