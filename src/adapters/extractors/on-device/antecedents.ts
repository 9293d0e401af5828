/** Looks a few sentences back for what a pronoun means, and answers only where one thing fits. */
import { isName, isTime } from "./evidence.ts";
import { nounPhrase } from "./grammar/statement.ts";
import { hasAny, isIn, isPlural, isVerb, supplied, textOf, type Words } from "./grammar/words.ts";
import { POINTERS, VAGUE } from "./lexicon/function-words.ts";
import { TASK_MATTER } from "./lexicon/topics.ts";

const PLACING = /^(?:in|to|at|from|visit|visited|visiting)$/;

/** `earlier` holds clauses, the nearest first. */
export function antecedentOf(pronoun: string, earlier: readonly Words[]): Words | undefined {
  // Plurals are many, so "they" reaches less far than "she" or "there".
  for (const clause of /^the[ym]$/.test(pronoun) ? earlier.slice(0, 2) : earlier) {
    const fitting = phrasesIn(clause).filter((phrase) => fits(pronoun, phrase, clause));
    if (fitting.length > 0)
      return new Set(fitting.map(textOf)).size === 1 ? asMentioned(fitting[0]!) : undefined;
  }
  return undefined;
}

function phrasesIn(clause: Words): Words[] {
  const found: Words[] = [];
  for (let i = 0; i < clause.length; i++) {
    const phrase = nounPhrase(clause.slice(i));
    if (phrase.length === 0) continue;
    i += phrase.length - 1;
    const head = phrase.at(-1)!;
    if (!isTime(head) && !isIn(VAGUE, head) && !hasAny(phrase, POINTERS)) found.push(phrase);
  }
  return found;
}

function fits(pronoun: string, phrase: Words, clause: Words): boolean {
  const at = clause.indexOf(phrase[0]!);
  // A capital at the start of a sentence does not make a name.
  const isNamed = phrase.every(isName) && (at > 0 || phrase.length > 1);
  const isPlace = isNamed && PLACING.test(clause[at - 1]?.normal ?? "");
  const [previous, next] = [clause[at - 1], clause[at + phrase.length]];
  // "Planet of the Apes" is one name, and its first word is none.
  if (/^(?:of|the|and)$/.test(next?.normal ?? "") || previous?.normal === "of") return false;
  if (pronoun === "there") return isPlace;
  if (/^the[ym]$/.test(pronoun))
    return isPlural(phrase.at(-1)!) && previous?.tag !== "ADP" && !hasAny(phrase, TASK_MATTER);
  if (pronoun === "it") return isNamed && at > 0 && !/^(?:by|with|named)$/.test(previous!.normal);
  return isNamed && !isPlace && (isVerb(previous) || isVerb(next));
}

function asMentioned(phrase: Words): Words {
  const named = phrase.map((word) =>
    isName(word) ? word : { ...word, text: word.text.toLowerCase() },
  );
  return (named[0]!.tag === "NUM" || /^(?:any|some|no|many|other)$/.test(named[0]!.normal)) &&
    named.length > 1
    ? [supplied("the", "DET"), ...named.slice(1)]
    : named;
}
