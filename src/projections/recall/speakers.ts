/** A question names who spoke, but people speak of themselves as "I". */
import { postingsIn } from "../lexical/bm25.ts";
import { soundTerm, speakerTerm } from "../lexical/facets.ts";
import type { LexicalSnapshot } from "../lexical/index.ts";
import { termsOf } from "../text/words.ts";
import type { Query } from "./query.ts";

const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const CAPITALISED = /(?<=\S\s+)\p{Lu}\p{Ll}{3,}/gu;
/** Stands for a name while a query is reworded. */
const NAME = "\uE000";
const NAMES = /\uE000(?: \uE000)*(['’]s\b)?/gu;

/** The query's terms that name a speaker, each with the term that marks that speaker's rows. */
export type Speakers = ReadonlyMap<string, string>;

export function speakersIn({ text, terms }: Query, snapshot: LexicalSnapshot): Speakers {
  const isHeld = (term: string) => postingsIn(snapshot, term).length > 0;
  const capitalised = new Set(termsOf(text.match(CAPITALISED)?.join(" ") ?? ""));
  const speakers = new Map<string, string>();
  for (const term of terms) {
    // A name that stands in the text may be somebody else's, however like a speaker's it sounds.
    const mayBeMisspelt = capitalised.has(term) && !isHeld(term);
    const mark = [speakerTerm(term), ...(mayBeMisspelt ? [soundTerm(term)] : [])].find(isHeld);
    if (mark) speakers.set(term, mark);
  }
  return speakers;
}

/** "Where is Ana's bike?" becomes "Where is my bike?", which is nearer to what Ana said. */
export function inFirstPerson({ text, terms }: Query, speakers: Speakers): string {
  if (speakers.size === 0 || speakers.size === terms.length) return text;
  return text
    .replace(WORD, (word) => (termsOf(word).every((term) => speakers.has(term)) ? NAME : word))
    .replace(NAMES, (_, owns) => (owns ? "my" : "I"));
}
