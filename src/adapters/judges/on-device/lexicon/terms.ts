import { stem } from "porter2";
import { wordList } from "../../../../domain/wording/word-lists.ts";

/** Words that mean the same in a statement about someone's life. The first stands for the rest. */
const SYNONYMS = `
  like love enjoy adore, favourite favorite fave fav, colour color, grey gray, flavour flavor,
  have own possess, buy purchase, begin start, answer reply respond response, live reside,
  child children kid, mother mom mum mommy mummy mama, father dad daddy, person people,
  grandmother grandma granny, grandfather grandpa grandad, husband hubby, 
  film movie, flat apartment, car automobile, bike bicycle, television tv, phone smartphone,
  holiday vacation, autumn fall, university college uni, maths math mathematics, manager boss,
  vegetable veggie, photo photograph, big large huge, small little tiny, brief concise succinct terse,
  afraid scared frightened terrified fear, allergic allergy, kilometre kilometer km, metre meter,
  kilogram kilo kg, pound lb lbs, minute min, hour hr, foot feet ft, vet veterinarian`;

/** The stemmer would confuse these with other words. */
const UNSTEMMED = new Set(["anime", "evening", "news", "busy"]);
/** It would also take "designer" for "design", so words with these endings lose only a plural. */
const DERIVED =
  /(?:al|it(?:y|ie)|ion|ous|ive|ness|ment|is[mt]|[eo]r|ly|ic|ful|[ae]nce|ant|able)s?$/;

function stemOf(word: string): string {
  if (UNSTEMMED.has(word)) return word;
  return DERIVED.test(word) ? word.replace(/ies$/, "y").replace(/(?<![su])s$/, "") : stem(word);
}

const STANDS_FOR = new Map(
  SYNONYMS.split(",")
    .map((group) => wordList(group).map(stemOf))
    .flatMap((group) => group.map((word) => [word, group[0]!] as const)),
);

/** What a lower-case word is compared by: "movies" and "film" have the same term. */
export function termOf(word: string): string {
  const stemmed = stemOf(word);
  return STANDS_FOR.get(stemmed) ?? stemmed;
}

/** A class of words that match only as written. */
export const forms = (list: string): ReadonlySet<string> => new Set(wordList(list));

/** A class of words that match in any inflection. */
export const terms = (list: string): ReadonlySet<string> => new Set(wordList(list).map(termOf));

/** Maps each listed word's term to the name of its class. */
export const classes = (lists: Readonly<Record<string, string>>): ReadonlyMap<string, string> =>
  new Map(
    Object.entries(lists).flatMap(([name, list]) =>
      wordList(list).map((word) => [termOf(word), name] as const),
    ),
  );
