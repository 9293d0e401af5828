import { anyOf } from "../word-lists.ts";

/**
 * `scheduled` is a present that can point ahead ("my exam is in May"). `timeless` is any other
 * present, which states a habit ("I ski in January").
 */
export type Tense = "past" | "perfect" | "future" | "scheduled" | "timeless";

const IRREGULAR_PAST = anyOf(`
  was were wasn't weren't had did didn't went came got made took gave saw met ran left bought sold
  began became broke brought built caught chose drove drank ate fell felt found flew forgot grew
  heard held kept knew led lost paid rode rang said sang sat sent slept spoke spent stood stole swam
  taught told thought threw woke wore won wrote quit learnt`);
const REGULAR_PAST = String.raw`[a-z]{2,}(?<!e)ed|agreed|freed`;
const BE = "(?:'m|'re|'s| am| is| are| be| get| getting)";
const ADVERB = String.raw`(?: (?:not|also|just|still|now|all|\w+ly))?`;

/** Where two start at the same word, the earlier here wins. */
const MARKERS: Readonly<Record<Exclude<Tense, "timeless">, string>> = {
  future: String.raw`(?:'ll| will| won't| shall| gonna| (?:plan|hope|want|intend|expect|need|have|has)s? to| planning|${BE}${ADVERB} (?:\w{2,}ing(?: \w+ed)?|due|scheduled|booked))`,
  perfect: String.raw`(?:(?:'ve| have| has| haven't| hasn't)${ADVERB} (?:been|known|done|had|kept|taught|run|worn|eaten|seen|driven|${REGULAR_PAST})|'s been)`,
  // A participle after "is" or an article ("is based", "a used car") is no past tense.
  scheduled: `(?:${BE}(?:${ADVERB} (?:${REGULAR_PAST}))?| have| has| ${anyOf("start begin end finish leave move arrive return expire graduate retire open close launch turn")}(?:e?s)?)`,
  past: String.raw`(?<! an?| the| my| our) (?:${IRREGULAR_PAST}|${REGULAR_PAST})`,
};
const TENSES = Object.keys(MARKERS) as (keyof typeof MARKERS)[];
const MARKER = new RegExp(TENSES.map((tense) => `(${MARKERS[tense]})\\b`).join("|"), "g");
const CLAUSE_BREAK = /[,;](?= )| (?:and|but|so|because|when|while|then|who|which|that|(?=i[ ']))\b/;

const firstTenseIn = (clause: string): Tense | undefined => {
  const [match] = ` ${clause}`.matchAll(MARKER);
  return match && TENSES.find((_, index) => match[index + 1] !== undefined);
};

const clausesOf = (text: string): string[] =>
  text.toLowerCase().replaceAll("’", "'").split(CLAUSE_BREAK);

/** The tense of the clause around a time, from the words of its sentence on either side. */
export function tenseAround(before: string, after: string): Tense {
  const [rest = "", ...later] = clausesOf(after);
  const [own = "", ...earlier] = clausesOf(before).toReversed();
  // A clause with a subject has a verb, even one that no marker shows. Others borrow a neighbour's.
  const hasSubject = /\b(?:i|we|he|she|they)\b/.test(own);
  const nearestFirst = hasSubject ? [own] : [own, rest, ...earlier, ...later];
  return nearestFirst.map(firstTenseIn).find((tense) => tense !== undefined) ?? "timeless";
}
