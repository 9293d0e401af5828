import crc32 from "crc-32";
import { type Annals, type Embedder, openAnnals } from "../../index.ts";

/** A bag of hashed words: real vectors, with no model. */
export function hashingEmbedder(dimensions = 32): Embedder {
  const vectorOf = (text: string) => {
    const vector = new Float32Array(dimensions).fill(0.01);
    for (const word of text.toLowerCase().split(/\s+/))
      vector[(crc32.str(word) >>> 0) % dimensions]!++;
    return vector;
  };
  return { id: `drill-${dimensions}`, dimensions, embed: async (texts) => texts.map(vectorOf) };
}

/** Learning is off, so pending jobs stay pending. Time stands still, so no memory ends mid-drill. */
export const openForDrill = (
  store: string,
  now: number,
  embedder: Embedder | false = hashingEmbedder(),
): Promise<Annals> =>
  openAnnals({
    store,
    embedder,
    extractor: false,
    judge: false,
    summariser: false,
    clock: { now: () => new Date(now) },
  });

export async function closing<Result>(
  opening: Promise<Annals>,
  use: (annals: Annals) => Promise<Result>,
): Promise<Result> {
  const annals = await opening;
  try {
    return await use(annals);
  } finally {
    await annals.close();
  }
}
