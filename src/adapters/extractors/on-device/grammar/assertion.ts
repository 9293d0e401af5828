/** Finds the statements that a clause commits its speaker to. */
import { TIRED_OF, VOUCHING } from "../lexicon/cues.ts";
import {
  CONDITIONS,
  FIRST_PERSON,
  MODALS,
  NEGATIONS,
  QUESTION_WORDS,
  SPEAKER,
  SPEAKERS_OWN,
} from "../lexicon/function-words.ts";
import { HABITUALLY } from "../lexicon/times.ts";
import { NOT_TASTES } from "../lexicon/topics.ts";
import {
  BIOGRAPHICAL,
  SELF_SUFFICIENT,
  EVERYDAY,
  FACTIVE,
  LIKING,
  REPORTING,
  UNREAL,
} from "../lexicon/verbs.ts";
import { isGerund, isPastForm, nounPhrase, parse, tenseOf } from "./statement.ts";
import { after, hasAny, isIn, isNoun, supplied, type Words } from "./words.ts";

/** What a clause asserts: without "I think" around it, and with the "I" that chat leaves out. */
export function asserted(words: Words): Words {
  const vouched = after(words, VOUCHING);
  if (vouched && hasAny(vouched, FIRST_PERSON) && parse(vouched)) return asserted(vouched);

  const disliked = asDislike(words);
  if (disliked) return disliked;

  const [first, second] = words;
  if (!first || !second) return words;
  const rest = [{ ...first, text: first.normal, spaceBefore: " " }, ...words.slice(1)];
  const speaker = supplied("I", "PRON");
  if (first.normal === "been") return [speaker, supplied("have", "AUX"), ...rest];
  const isNews = /^(?:just|recently|finally)$/.test(first.normal)
    ? second.tag === "VERB" && isPastForm(second)
    : (first.normal === "had" || (first.tag === "VERB" && isPastForm(first))) &&
      /^(?:to|a|an|some|my|up)$/.test(second.normal) &&
      !words.slice(1).some(({ tag }) => tag === "AUX");
  const isHabit =
    first.normal === "still"
      ? LIKING.has(second.normal)
      : isIn(HABITUALLY, first) && EVERYDAY.has(second.normal);
  const isFeeling =
    (first.normal === "wish" && second.normal === "i") ||
    (/^(?:love|hate)$/.test(first.normal) && (second.tag === "PROPN" || isGerund(second)));
  return isNews || isHabit || isFeeling ? [speaker, ...rest] : words;
}

/** "I've gone off tea" in the plain words that show it to replace "I like tea". */
function asDislike(words: Words): Words | undefined {
  const thing = after(words, TIRED_OF);
  const [first] = thing ?? [];
  if (!thing || !first || !(isNoun(first) || first.tag === "ADJ" || isGerund(first)))
    return undefined;
  if (hasAny(thing.slice(0, 2), NOT_TASTES)) return undefined;
  return [
    supplied("I", "PRON"),
    supplied("do", "AUX"),
    { ...supplied("not", "PART"), text: "n't", spaceBefore: "" },
    supplied("like", "VERB"),
    ...thing.filter(({ normal }) => !/^(?:lately|recently|now|completely)$/.test(normal)),
    supplied("any", "ADV"),
    supplied("more", "ADV"),
  ];
}

/** The user's own clauses inside another, where it takes their truth for granted. */
export function embeddedIn(words: Words): Words[] {
  return words.flatMap((word, i) => {
    const [lead, clause] = [words.slice(0, i), words.slice(i)];
    if (i === 0 || !(isIn(SPEAKER, word) || isIn(SPEAKERS_OWN, word))) return [];
    if ([CONDITIONS, UNREAL, REPORTING].some((set) => hasAny(lead, set))) return [];
    const statement = parse(clause);
    if (!statement || statement.fronted.length > 0) return [];

    const joint = lead.at(-1)!;
    const host = /^(?:that|which)$/.test(joint.normal) ? lead.slice(0, -1) : lead;
    if (isNoun(host.at(-1))) {
      const { complement } = statement;
      const gap = complement[0]?.tag === "ADP" ? 1 : 0;
      const hasGap = gap === complement.length || complement[gap]!.tag === "AUX";
      return hasGap
        ? withObject(clause.slice(0, clause.length - complement.length + gap), host)
        : [];
    }
    const isHabit =
      /^(?:when|whenever|where)$/.test(joint.normal) &&
      tenseOf(statement) === "present" &&
      !statement.complement.some(({ tag }) => tag === "AUX") &&
      (isIn(BIOGRAPHICAL, statement.verb) || isIn(SELF_SUFFICIENT, statement.verb)) &&
      !/^(?:retire|graduate|grow|come|take|sell)$/.test(statement.verb.lemma) &&
      !hasAny(lead, MODALS);
    if (isHabit) return [clause];
    if (/^(?:when|while|after|since|where|before)$/.test(joint.normal))
      return isPastForm(statement.auxiliaries[0] ?? statement.verb) ? [clause] : [];
    // Chat runs one clause into the next: "sorry that took ages I work nights".
    const isRunOn =
      word.normal === "i" &&
      /ADV|PRON|INTJ/.test(joint.tag) &&
      !isIn(QUESTION_WORDS, joint) &&
      parse(lead) !== undefined;
    if (isRunOn) return [clause];
    const isFactive =
      /^(?:that|how|why|much|however|though|and|,|-)$/.test(joint.normal) ||
      joint.tag === "ADJ" ||
      isIn(FACTIVE, joint);
    const isActual = !hasAny(lead, NEGATIONS) && !hasAny(lead, MODALS);
    return isFactive && (isActual || (joint.normal === "that" && tenseOf(statement) === "past"))
      ? [clause]
      : [];
  });
}

/** "the party I am hosting" says "I am hosting the party". */
function withObject(clause: Words, host: Words): Words[] {
  const start = host.findIndex((_, i) => nounPhrase(host.slice(i)).length === host.length - i);
  const [first, ...rest] = host.slice(start);
  if (!first || isIn(NEGATIONS, first)) return [];
  return [[...clause, { ...first, spaceBefore: " " }, ...rest]];
}
