import { termOf } from "../../lexicon/terms.ts";
import { KINDS } from "../../lexicon/things.ts";
import { BE, FAVOURITE, LIKE } from "../../lexicon/verbs.ts";
import type { Proposition } from "../propositions.ts";
import { THE_SPEAKER, type Subject } from "../subject.ts";
import { detailsOf, has, isTopical, takeWhile, topicsOf, type Word } from "../words.ts";
import type { Reader } from "./attribute.ts";

const RUNNERS_UP = ["least", "second", "third", "next", "former", "old", "childhood"];
const SCAFFOLDING = new Set([FAVOURITE, LIKE, "best", "user"]);

/** "My favourite colour is green", "Green is my favourite" and "I like green best". */
export const favourite: Reader = (proposition) => {
  const { verb, complement, words, tense } = proposition;
  const at = words.findIndex(({ term }) => term === FAVOURITE);
  const isRanked = words.some(({ term }) => term === LIKE) && has(words, "best", "most");
  const isNamed =
    verb === BE &&
    !has(complement, "one", "among") &&
    !RUNNERS_UP.includes(words[at - 1]?.normal ?? "") &&
    !describes(complement);
  const owner = ownerOf(proposition);
  if (tense !== "present" || !owner || !(at < 0 ? isRanked : isNamed)) return undefined;

  const details = [...detailsOf(words)].filter(
    (term) => !SCAFFOLDING.has(term) && !owner.terms.includes(term),
  );
  const stated =
    at < 0
      ? []
      : [
          ...topicsOf(
            takeWhile(words.slice(at + 1), ({ tag }) => tag !== "AUX" && tag !== "PUNCT"),
          ),
        ];
  const implied = details
    .flatMap((term) => KINDS.get(term) ?? [])
    .slice(0, 1)
    .map(termOf);
  const kind = stated.length > 0 ? stated : implied;
  const value = details.filter((term) => !kind.includes(term) && term !== termOf(owner.name ?? ""));
  // "I like green tea best" is not about colours.
  if (kind.length === 0 || (stated.length === 0 && value.length > 1)) return undefined;
  return { owner, name: "favourite", of: kind.join(" "), value };
};

/** "My favourite book is long" and "…is on the shelf" do not say which book it is. */
function describes(complement: readonly Word[]): boolean {
  const words = complement.filter((word) => word.tag === "ADP" || isTopical(word));
  const isQuality = ({ tag, term, isName }: Word) =>
    !isName && !KINDS.has(term) && (tag === "ADJ" || tag === "ADV");
  return (words[0]?.tag === "ADP" && !words[0].isName) || words.every(isQuality);
}

function ownerOf({ subject, complement, verb, words }: Proposition): Subject | undefined {
  const at = subject.terms.indexOf(FAVOURITE);
  if (at >= 0) {
    const isOwn = at === 0 && subject.kind === "theirs";
    return isOwn ? THE_SPEAKER : { ...subject, terms: subject.terms.slice(0, at) };
  }
  if (verb === LIKE && !has(words, "i")) return subject;
  return has(words, "i", "my") && !has(complement, "'s") ? THE_SPEAKER : undefined;
}
