import type winkNLP from "wink-nlp";

export interface Token {
  readonly text: string;
  /** Lower case, with contractions written out: "n't" is "not". */
  readonly normal: string;
  readonly lemma: string;
  /** A Universal Dependencies tag, such as `NOUN`, `PROPN`, `VERB` or `AUX`. */
  readonly tag: string;
  readonly spaceBefore: string;
}

/** Splits English into sentences of tagged tokens. */
export type Tagger = (text: string) => Token[][];

/** The library keeps every unknown word that it meets, so it is started afresh now and then. */
const CHARACTERS_PER_INSTANCE = 1_000_000;

let loading: Promise<Tagger> | undefined;

/** The language model is a few megabytes, so it loads on first use. */
export const loadTagger = (): Promise<Tagger> => (loading ??= load());

async function load(): Promise<Tagger> {
  const [{ default: create }, { default: model }] = await Promise.all([
    import("wink-nlp"),
    import("wink-eng-lite-web-model"),
  ]);
  // This loader escapes its data again on every call, doubling it until a restart throws.
  const patterns: unknown = (model.metaCER as () => unknown)();
  const restartable = { ...model, metaCER: () => patterns };
  let nlp: ReturnType<typeof winkNLP> | undefined;
  let read = 0;
  return (text) => {
    if (!nlp || read > CHARACTERS_PER_INSTANCE)
      [nlp, read] = [create(restartable, ["sbd", "pos"]), 0];
    read += text.length;
    const { its } = nlp;
    const sentences = nlp.readDoc(text).sentences();
    return Array.from({ length: sentences.length() }, (_, index) => {
      const tokens = sentences.itemAt(index).tokens();
      /* oxlint-disable typescript/unbound-method -- the library knows its properties by identity */
      const [normals, lemmas, tags, spaces] = [
        its.normal,
        its.lemma,
        its.pos,
        its.precedingSpaces,
      ].map((property) => tokens.out(property as typeof its.value));
      /* oxlint-enable typescript/unbound-method */
      return tokens.out().map((word, i) => ({
        text: word,
        normal: normals![i]!,
        // The library has no lemma for some contractions.
        lemma: lemmas![i] ?? normals![i] ?? word.toLowerCase(),
        tag: tags![i]!,
        spaceBefore: spaces![i]!,
      }));
    });
  };
}
