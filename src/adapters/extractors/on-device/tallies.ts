/** Keeps a count or a duration with what it counts, when it trails in a clause of its own. */
import { isNumber, isOrdinal, isSpecific, isTime } from "./evidence.ts";
import { nounPhrase, parse, tenseOf, type Statement } from "./grammar/statement.ts";
import { isAdverb } from "./grammar/tagging.ts";
import { hasAny, isIn, isVerb, supplied, type Word, type Words } from "./grammar/words.ts";
import { ANAPHORS, LISTENER, NEGATIONS, SPEAKER, SPEAKERS_OWN } from "./lexicon/function-words.ts";
import { PERIODS } from "./lexicon/times.ts";
import { MEASURES } from "./lexicon/topics.ts";
import { MENTAL, TOTALLING, WANTING } from "./lexicon/verbs.ts";

const LONGEST_TALLY_WORDS = 12;

const spaced = (words: Words): Words =>
  words.map((word, i) => (i === 0 ? { ...word, spaceBefore: " " } : word));
const isFigure = (word: Word) => isNumber(word) || isOrdinal(word);
const pointsBack = ({ subject }: Statement) =>
  subject.length === 1 && /^(?:it|that|this)$/.test(subject[0]!.normal);
const read = (words: Words) =>
  parse(words[0]?.normal === "which" ? words.with(0, supplied("that", "PRON")) : words);

/** "Which brings my total to 32" and "that's six times that I've been" as plain statements. */
export function restated(words: Words): Words | undefined {
  const statement = words.some(isFigure) ? read(words) : undefined;
  if (!statement || !pointsBack(statement) || !isIn(TOTALLING, statement.verb)) return undefined;
  const { complement, verb } = statement;
  if (/future|modal/.test(tenseOf(statement)) || hasAny(words, NEGATIONS)) return undefined;

  const figure = complement.findIndex(isFigure);
  const link = complement.findIndex(({ normal }) => /^(?:up|down|to|at)$/.test(normal));
  if (verb.lemma !== "be" && isIn(SPEAKERS_OWN, complement[0]) && link > 2 && link < figure) {
    const now = [supplied("is", "AUX", "be"), supplied("now", "ADV")];
    const counted = complement
      .slice(0, link)
      .map((word) => (isVerb(word) ? { ...word, tag: "NOUN" } : word));
    return [...counted, ...now, ...complement.slice(figure)];
  }
  const speaker = complement.findIndex((word) => isIn(SPEAKER, word));
  if (figure !== 0 || complement[1]?.normal !== "times" || speaker < 0) return undefined;
  const count = complement.slice(0, speaker).filter(({ normal }) => normal !== "that");
  return [...complement.slice(speaker), ...count];
}

/** The statement before, completed by a clause whose figure would mean nothing alone. */
export function withTally(before: Statement, words: Words): Words | undefined {
  const tally = words.length <= LONGEST_TALLY_WORDS ? read(words) : undefined;
  if (!tally || hasAny(words, LISTENER) || hasAny(words, NEGATIONS)) return undefined;
  const tense = tenseOf(tally);
  if (tense === "future" || tense === "modal") return undefined;
  const joined = (joint: string) => [
    ...before.words,
    { ...supplied(joint, "PUNCT"), spaceBefore: "" },
    ...spaced(words),
  ];

  if (!pointsBack(tally)) {
    const isOwn =
      hasAny(tally.subject, SPEAKER) && !isIn(MENTAL, tally.verb) && !hasAny(words, ANAPHORS);
    return isOwn && !isIn(WANTING, tally.verb) && countsNothing(tally) ? joined(";") : undefined;
  }
  const length = nounPhrase(tally.complement.filter((word) => !isAdverb(word)));
  const isDuration =
    tally.verb.normal === "been" &&
    (isIn(PERIODS, length.at(-1)) || length.at(-1)?.lemma === "day");
  const isWhole = !tally.complement.some(isVerb) && !before.words.some(isFigure);
  if (isDuration && isWhole && tenseOf(before) === "perfect")
    return [...before.words, supplied("for", "ADP"), ...length, supplied("now", "ADV")];
  return isDuration || (isIn(TOTALLING, tally.verb) && tally.complement.slice(0, 4).some(isFigure))
    ? joined(words[0]!.normal === "which" ? "," : ";")
    : undefined;
}

/** "I've put in 12 hours", "we're 3-2 so far", "I'm on my fourth". */
function countsNothing({ complement }: Statement): boolean {
  const at = complement.findIndex(isFigure);
  const isUnit = (word: Word) => isTime(word) || isIn(MEASURES, word) || isOrdinal(word);
  return (
    at >= 0 &&
    !complement.some(({ normal }) => /^(?:old|ago|(?:19|20)\d\d)$/.test(normal)) &&
    // A bare "I'm 34" is an age.
    complement.length > 1 &&
    !complement.some((word) => isSpecific(word) && !isUnit(word))
  );
}
