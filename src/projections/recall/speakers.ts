/** A question names who spoke, but people speak of themselves as "I". */
import { postingsIn } from "../lexical/bm25.ts";
import { soundTermsNear, speakerTerm } from "../lexical/facets.ts";
import type { LexicalSnapshot } from "../lexical/index.ts";
import { CAPITALISED, capitalisedIn, isStopTerm, termsOf, wordsOf } from "../text/words.ts";
import type { Query } from "./query.ts";

/** Stands for each word of a name while a query is reworded. */
const MARK = "\uE000";
const NAMED = /\uE000(?: \uE000)*( and \uE000(?: \uE000)*)?(['’]s\b)?/gu;

/** The query's words that name a speaker, each with the term that marks that speaker's rows. */
export type Speakers = ReadonlyMap<string, string>;

export function speakersIn({ text }: Query, snapshot: LexicalSnapshot): Speakers {
  const isHeld = (term: string) => postingsIn(snapshot, term).length > 0;
  const properNouns = wordsOf(capitalisedIn(text.trim().slice(1)).join(" "));
  const speakers = new Map<string, string>();
  for (const word of new Set(wordsOf(text))) {
    if (termsOf(word).some(isStopTerm)) continue;
    // A name that stands in the chat may be somebody else's, however like a speaker's it sounds.
    const mayBeMisspelt = properNouns.includes(word) && !termsOf(word).some(isHeld);
    const mark = [speakerTerm(word), ...(mayBeMisspelt ? soundTermsNear(word) : [])].find(isHeld);
    if (mark) speakers.set(word, mark);
  }
  return speakers;
}

/**
 * "Where is Ana's bike?" becomes "Where is my bike?", which is nearer to what Ana said. Only an
 * English sentence with more in it than names is reworded.
 */
export function inFirstPerson({ text, terms }: Query, speakers: Speakers): string {
  const isSentence = () => terms.length > speakers.size && termsOf(text).some(isStopTerm);
  if (speakers.size === 0 || !isSentence()) return text;
  let named = 0;
  return text
    .replace(CAPITALISED, (word) => (speakers.has(wordsOf(word).join("")) ? MARK : word))
    .replace(NAMED, (_, another, owns) => {
      if (another) return owns ? "our" : "we";
      if (named++ > 0) return owns ? "your" : "you";
      return owns ? "my" : "I";
    });
}
