import {
  COMMON_NOUNS,
  MONTHS,
  NEVER_NAMES,
  OPENERS,
  PARTICLES,
  TITLES,
} from "./entities/ordinary.ts";

interface Word {
  /** Without a possessive ending or a contraction. */
  readonly text: string;
  readonly lower: string;
  readonly start: number;
  readonly end: number;
  /** What stands between it and the word before. */
  readonly gap: string;
  readonly opensSentence: boolean;
}

const CASED = String.raw`[\p{Lu}\p{Ll}\p{Lt}\p{M}\p{N}]`;
const WORD = new RegExp(String.raw`${CASED}+(?:[-'’.&]${CASED}+)*(?:\+\+|#)?|&`, "gu");
const QUOTED = /(?<![\p{Ll}\p{N}])["“„«「『]([^"“”„«»「」『』\n]{1,80})["”“»」』]/gu;
const CLITIC = /['’](?:s|m|d|ll|ve|re)$/i;
const MAX_TITLE_WORDS = 8;

/**
 * The people, places, organisations and things that a short fact names, in order and once each.
 * It goes by capitals and quotation marks alone, which is cheap enough for the write path.
 *
 * @example
 * entitiesIn("Anselm's shop in New York repairs iPhones"); // ["Anselm", "New York", "iPhones"]
 */
export function entitiesIn(text: string): string[] {
  const titles = Array.from(text.matchAll(QUOTED), (match) => ({
    name: (match[1] ?? "").replace(/[.,]$/, "").trim(),
    start: match.index,
    quoted: match[0],
  })).filter(({ name }) => isTitle(name));
  const quotes = new Set(titles.map(({ quoted }) => quoted));
  const rest = text.replace(QUOTED, (quoted) =>
    quotes.has(quoted) ? "_".repeat(quoted.length) : quoted,
  );

  const found = [...titles, ...namesIn(rest)].toSorted((a, b) => a.start - b.start);
  const byLowerCase = new Map<string, string>();
  for (const { name } of found) {
    if (!byLowerCase.has(name.toLowerCase())) byLowerCase.set(name.toLowerCase(), name);
  }
  return [...byLowerCase.values()];
}

/** Quoted speech and scare quotes start in lower case, with "I", or run long. */
const isTitle = (quoted: string): boolean =>
  /^[\p{Lu}\p{Lo}\p{N}]/u.test(quoted) &&
  quoted.split(" ").length <= MAX_TITLE_WORDS &&
  !/^I\b\S* \p{Ll}/u.test(quoted);

function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  for (const match of text.matchAll(WORD)) {
    const previous = words.at(-1);
    const gap = text.slice(previous?.end ?? 0, match.index);
    const word = match[0].replace(CLITIC, "");
    words.push({
      text: word,
      lower: word.toLowerCase().replace("’", "'"),
      start: match.index,
      end: match.index + word.length,
      gap,
      opensSentence: previous
        ? /[.!?:\n"“]/.test(gap) && !isAbbreviation(previous, gap)
        : !/[\p{L}_]/u.test(gap),
    });
  }
  return words;
}

const isAbbreviation = (word: Word, gap: string): boolean =>
  gap === ". " && (TITLES.has(word.lower) || /^(?:\p{Lu}\.)*(?!I)\p{Lu}$/u.test(word.text));

function namesIn(text: string): { name: string; start: number }[] {
  const words = wordsOf(text);
  const isNamed = words.map((word, index) => isName(word, words[index - 1], words[index + 1]));
  const follows = (index: number): boolean => {
    const [previous, word] = [words[index - 1], words[index]];
    return !!previous && !!word && (word.gap === " " || isAbbreviation(previous, word.gap));
  };
  /** How many words after `index` carry its name on: a name, a model number, or "of" and a name. */
  const extension = (index: number): number => {
    const next = words[index + 1];
    if (!next || !follows(index + 1)) return 0;
    if (isNamed[index + 1] || isModelNumber(next, words[index + 2])) return 1;
    return PARTICLES.has(next.text) && isNamed[index + 2] && follows(index + 2) ? 2 : 0;
  };

  const names = [];
  let last = -1;
  for (const [index, { start }] of words.entries()) {
    if (index <= last || !isNamed[index]) continue;
    last = index;
    while (extension(last) > 0) last += extension(last);
    // "Oslo-based" names Oslo.
    const name = text.slice(start, words[last]?.end).replace(/-\p{Ll}{3,}(?:ed|ing|ly)$/u, "");
    if (name.length > 1 || /[CRX]/.test(name)) names.push({ name, start });
  }
  return names;
}

/** The 15 of "an iPhone 15", but not the 3 of "I visited Oslo 3 times". */
const isModelNumber = (word: Word, next: Word | undefined): boolean =>
  /^\d[\d.]{0,4}$/.test(word.text) &&
  !(next?.gap === " " && (/^\p{Ll}{2,}s$/u.test(next.text) || MONTHS.has(next.lower)));

function isName(word: Word, previous: Word | undefined, next: Word | undefined): boolean {
  if (!/^(?:[\p{Lu}\p{Lt}]|[\p{Ll}\p{N}]+\p{Lu})/u.test(word.text)) return false;
  if (NEVER_NAMES.has(word.lower) || /^\d+\p{Lu}{1,2}$/u.test(word.text)) return false;
  if (MONTHS.has(word.lower)) return isCalledAfterMonth(previous, next);
  // "It" or "My" after an emoji or a missing full stop. "The" may start a name.
  if (/^(?:It|My|We|You|He|She|They|This|That)$/.test(word.text)) return false;
  return !word.opensSentence || opensWithName(word, next);
}

/** "My sister April" and "June's dog", as against "in April" and "7 June". */
function isCalledAfterMonth(previous: Word | undefined, next: Word | undefined): boolean {
  if (/^\d/.test(previous?.text ?? "") || /^\d/.test(next?.text ?? "")) return false;
  if (!previous) return next !== undefined && /^\p{Ll}+s$/u.test(next.text) && next.text !== "is";
  return /^(?:named|called|with|friend|sister|brother|wife|husband|partner|daughter|son)$/.test(
    previous.lower,
  );
}

/** Any first word has a capital, so it counts only where it reads as the subject. */
function opensWithName(word: Word, next: Word | undefined): boolean {
  if (OPENERS.has(word.lower)) return /^\p{Lu}{2,}$/u.test(word.text);
  if (/.\p{Lu}/u.test(word.text) || TITLES.has(word.lower)) return true;
  if (COMMON_NOUNS.has(word.lower)) return false;
  // "Moved", "Running" and "Recently", but not "Fred", "Ming" or "Emily".
  if (/^.{3,}(?:ed|ing)$|(?:al|ent|ant|ous|ive|ul|ar|te|st|re)ly$/.test(word.lower)) return false;
  if (!next || next.opensSentence || !/^[a-z]+$/i.test(word.text + next.text)) return true;
  if (next.gap !== " ") return next.lower !== "i";
  // A verb follows a subject. After a verb that has lost its subject comes anything else.
  if (/^(?:is|was|has|had|does|did|and|can|will|\w+n't)$/.test(next.lower)) return true;
  if (/^(?:an?|the|my|me|his|her|their|in|on|at|to|for|with|from|as|about|i)$/.test(next.lower)) {
    return false;
  }
  return !/[^sui]s$/.test(word.lower) || /^\p{Lu}|(?:s|ed)$/u.test(next.text);
}
