/** Facts that a clause takes for granted, whatever it goes on to say or ask. */
import { nounPhrase } from "./grammar/statement.ts";
import { hasAny, isIn, isPlural, textOf, type Words } from "./grammar/words.ts";
import { SPEAKERS_OWN } from "./lexicon/function-words.ts";
import { wordSet } from "./lexicon/notation.ts";
import { COMPANIONS, RESTRICTIONS } from "./lexicon/topics.ts";

/** After "as a", these name nobody's role in life. */
const NOT_ROLES = wordSet(`result rule start example aside reminder bonus test joke matter side
  follow-up user customer admin child kid teenager teen boy girl alternative exercise experiment note`);

export function presupposedBy(words: Words): string[] {
  return [
    ...roleIn(words),
    ...words.flatMap((word, i) => (isIn(SPEAKERS_OWN, word) ? belongingIn(words.slice(i)) : [])),
  ];
}

/** "As a nurse, what should I…" */
export function roleIn(words: Words): string[] {
  if (words[0]?.normal !== "as" || !/^an?$/.test(words[1]?.normal ?? "")) return [];
  const role = nounPhrase(words.slice(1));
  return role.length === 0 || hasAny(role, NOT_ROLES) ? [] : [`I am ${textOf(role)}`];
}

/** "my dog Rex", "my 6-year-old son", "my nut allergy" */
function belongingIn(words: Words): string[] {
  const phrase = nounPhrase(words);
  const at = phrase.findIndex(
    (word) => word.tag === "NOUN" && (isIn(COMPANIONS, word) || isIn(RESTRICTIONS, word)),
  );
  const head = phrase[at];
  if (!head || isPlural(head) || phrase[at + 1]?.normal === "'s" || phrase[at + 1]?.tag === "NOUN")
    return [];
  const described = textOf(phrase.slice(1, at + 1));
  const name =
    words[
      words[at + 1]?.normal === "," && !/^[\p{L}]/u.test(words[at + 3]?.text ?? "")
        ? at + 2
        : at + 1
    ];
  if (name?.tag === "PROPN" && /^\p{Lu}\p{Ll}+$/u.test(name.text) && !/day$/.test(name.text))
    return [`${name.text} is my ${described}`];
  const saysMore = /-old\b|allergy|intolerance/.test(described);
  return saysMore
    ? [`I have ${/^(?:[aeiou8]|1[18]\D)/.test(described) ? "an" : "a"} ${described}`]
    : [];
}
