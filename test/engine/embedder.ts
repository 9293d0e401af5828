import crc32 from "crc-32";

/** Words that share a meaning and no letters, so that a match between them can only be semantic. */
const SYNONYMS = { automobile: "car", physician: "doctor", canine: "dog" };

/** A bag of hashed words. `documents` records what it embedded, and `answer` can be replaced. */
export function toyEmbedder(id = "toy", dimensions = 64) {
  const vectorOf = (text) => {
    const vector = new Float32Array(dimensions);
    for (const word of text.toLowerCase().match(/\p{L}+/gu) ?? []) {
      vector[(crc32.str(`${id} ${SYNONYMS[word] ?? word}`) >>> 0) % dimensions]++;
    }
    return vector;
  };
  const answerWell = async (texts, _options) => texts.map(vectorOf);
  const embedder = {
    id,
    dimensions,
    documents: [],
    answerWell,
    answer: answerWell,
    async embed(texts, options) {
      const vectors = await embedder.answer(texts, options);
      if (options.purpose === "document") embedder.documents.push(...texts);
      return vectors;
    },
  };
  return embedder;
}

/** Answers this many batches of documents and then hangs. Resolves, once it does, to the signal. */
export function hangAfter(embedder, batches) {
  return new Promise((reached) => {
    let left = batches;
    embedder.answer = (texts, options) => {
      if (options.purpose === "query" || left-- > 0) return embedder.answerWell(texts, options);
      reached(options.signal);
      return new Promise(() => {});
    };
  });
}
