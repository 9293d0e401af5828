/** Cuts text into sentences and words. The tagger's own cuts break "Node.js", "C++" and "I'm". */
import {
  ABBREVIATIONS,
  AFTER_COPULA,
  CLIPPED_STEMS,
  CLITICS,
  MID_ADVERBS,
  QUESTION_WORDS,
  RESPELLINGS,
  SUBJECT_PRONOUNS,
} from "../lexicon/function-words.ts";
import { supplied, type Word } from "./words.ts";

export const SECRET = "[secret]";

const QUOTED = /"[^"\n]+"|“[^”\n]+”|`[^`\n]+`|(?<!\S)\*[^*\n]+\*(?!\*)/u;
const INITIALS = /(?:\p{L}\.){2,}/u;
const WORD =
  /(?:[$€£#@~]|(?<!\S)\.)?[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}]|(?!--)[-'’./@_&]+(?=[\p{L}\p{N}])|(?<=\d)[,:](?=\d))*(?:[+#%]+|(?<=s)['’](?= ))?/u;
const MARK = /\[secret\]|[.!?…]+|[-–—]+|[\n,;:()&+=]/u;
const TOKEN = new RegExp(
  [QUOTED, INITIALS, WORD, MARK].map(({ source }) => source).join("|"),
  "gu",
);

const ENDS_SENTENCE = /^[.!?…\n]/;
/** Emoticons, list bullets and dots that run into the next word. */
const DECORATION = /(?<!\S)[:;]-?[()DP](?!\S)|^ *(?:[-*•]|\d+[.)])(?= )|(?<=\.)\.(?=\p{L})/gmu;

export function sentencesIn(text: string): Word[][] {
  const plain = text.replace(DECORATION, (mark) => " ".repeat(mark.length));
  const sentences: Word[][] = [[]];
  for (const { 0: token, index } of plain.matchAll(TOKEN)) {
    const sentence = sentences.at(-1)!;
    const last = sentence.at(-1);
    const spaceBefore = last?.span?.[1] === index ? "" : " ";
    sentence.push(...wordsOf(token, { span: [index, index + token.length], spaceBefore }));
    const isAbbreviation = token === "." && ABBREVIATIONS.has(last?.normal ?? "");
    if (ENDS_SENTENCE.test(token) && !isAbbreviation) sentences.push([]);
  }
  return sentences.filter((words) => words.some(({ tag }) => tag !== "PUNCT")).map(withCopulas);
}

function wordsOf(token: string, place: Required<Pick<Word, "span" | "spaceBefore">>): Word[] {
  const text = (token === "IM" ? undefined : RESPELLINGS.get(token.toLowerCase())) ?? token;
  const word = (part: string, normal: string, tag = ""): Word => ({
    ...supplied(normal, tag),
    ...place,
    text: part,
  });
  if (text === "&") return [word(text, "and")];
  if (!/[\p{L}\p{N}]/u.test(text)) return [word(text, text.replace(/^[-–—]+$/, "-"), "PUNCT")];
  if (/^\*\S+\*$/.test(text)) return wordsOf(text.slice(1, -1), place);
  if (QUOTED.test(text) || text === SECRET) return [word(text, text, "PROPN")];

  const [, stem, clitic] = /^(.+?)(n['’]t|['’](?:m|re|ve|ll|d|s))$/i.exec(text) ?? [];
  if (!stem || !clitic) return [word(text, text)];
  const ending = clitic.toLowerCase().replace("’", "'");
  const fullStem = ending === "n't" ? CLIPPED_STEMS[stem.toLowerCase()] : undefined;
  return [
    word(stem === "i" ? "I" : stem, fullStem ?? stem),
    { ...word(clitic, CLITICS[ending] ?? ending), spaceBefore: "" },
  ];
}

/** Spells out each "'s" that is not a possessive. */
const withCopulas = (words: Word[]): Word[] =>
  words.map((word, i) => {
    if (word.normal !== "'s") return word;
    const [host, next] = [words[i - 1]?.normal ?? "", words[i + 1]?.normal ?? ""];
    const isVerb =
      SUBJECT_PRONOUNS.has(host) ||
      QUESTION_WORDS.has(host) ||
      host === "name" ||
      AFTER_COPULA.has(next);
    if (host === "let") return { ...word, normal: "us" };
    const verb = MID_ADVERBS.has(next) ? words[i + 2]?.normal : next;
    return isVerb ? { ...word, normal: verb === "been" || verb === "got" ? "has" : "is" } : word;
  });
