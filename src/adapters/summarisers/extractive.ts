/**
 * Greedy coverage: a word weighs more the more turns use it, and each pick is the sentence that adds
 * the most weight not yet covered, for its length. The assistant's turns and the title show what
 * the conversation is about, but only the user's sentences are picked.
 */
import type { Transcript } from "../../domain/ports/learning.ts";
import { sentencesOf } from "../importers/sentences.ts";

const MAX_SUMMARY_LENGTH = 400;
const MAX_SENTENCE_LENGTH = 200;
const MAX_TURN_LENGTH = 2000;
const MAX_TURNS = 200;
/** Beyond this many turns a word weighs no more, so that one long topic leaves room for others. */
const MAX_USES = 5;
/** The first thing that a user says is usually what they came for. */
const OPENING_BONUS = 1.5;
/** Once a sentence adds less than this share of what the best did, the rest is small talk. */
const MIN_GAIN = 0.3;

const FILLER = new Set(
  `the and but for not you your are was were has have had can could would should will with that this
  these those what which when where who why how there here they them their from about into than then
  also just very really some any all more much one its it's i'm i've i'd i'll don't that's does did
  been being get got like want need know think make let let's now out too our please thanks thank
  hello hey okay yes yeah sure great good nice cool fine perfect awesome sounds help helps helpful
  lot bye morning welcome again sorry secret`.split(/\s+/),
);
const DENSE_SCRIPT = /[\p{sc=Han}\p{sc=Katakana}\p{sc=Hangul}]/u;
const UNSPACED_SCRIPT =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;
const WORDS = /[\p{L}\p{N}\p{M}]+(?:['’]\p{L}+)?/gu;

interface Sentence {
  readonly text: string;
  readonly terms: readonly string[];
  readonly bonus: number;
}

const segmenter = new Intl.Segmenter("en", { granularity: "word" });

/** The segmenter is slow, and only scripts that are written without spaces need it. */
const wordsOf = (text: string): string[] =>
  UNSPACED_SCRIPT.test(text)
    ? [...segmenter.segment(text)].flatMap(({ segment, isWordLike }) =>
        isWordLike ? [segment] : [],
      )
    : (text.match(WORDS) ?? []);

function termsOf(text: string): string[] {
  const terms = new Set<string>();
  for (const segment of wordsOf(text.toLowerCase())) {
    const isTelling = segment.length > 2 || DENSE_SCRIPT.test(segment);
    // The first letters stand in for a stem, in any language that inflects at the end.
    if (isTelling && !FILLER.has(segment.replace("’", "'"))) {
      terms.add(segment.slice(0, 6));
    }
  }
  return [...terms];
}

const proseOf = (text: string): string =>
  text.slice(0, MAX_TURN_LENGTH).replace(/```[^]*?(?:```|$)/g, "\n");

function finished(sentence: string): string {
  const text = sentence.replace(/\s+/g, " ");
  if (text.length <= MAX_SENTENCE_LENGTH) return /\p{P}$/u.test(text) ? text : `${text}.`;
  const start = text.slice(0, MAX_SENTENCE_LENGTH - 1).replace(/ \S{0,30}$/, "");
  return `${start.toWellFormed()}…`;
}

export function extractiveSummary({ title = "", turns }: Transcript): string {
  const read = [...turns.slice(0, 1), ...turns.slice(1).slice(-MAX_TURNS)];
  const uses = new Map<string, number>();
  for (const text of [title, ...read.map((turn) => turn.text)]) {
    for (const term of termsOf(proseOf(text))) {
      uses.set(term, Math.min(MAX_USES, (uses.get(term) ?? 0) + 1));
    }
  }
  const sentences = read
    .filter(({ role }) => role === "user")
    .flatMap(({ text }, turn) =>
      sentencesOf(proseOf(text))
        .map(finished)
        .map((each) => ({ text: each, terms: termsOf(each), bonus: turn ? 1 : OPENING_BONUS })),
    );
  const picked = pick(sentences, uses);
  return sentences
    .filter((sentence) => picked.has(sentence))
    .map(({ text }) => text)
    .join(" ");
}

function pick(sentences: readonly Sentence[], uses: ReadonlyMap<string, number>): Set<Sentence> {
  const uncovered = new Map(uses);
  const gainOf = ({ text, terms, bonus }: Sentence): number =>
    (bonus * terms.reduce((sum, term) => sum + Math.log1p(uncovered.get(term) ?? 0), 0)) /
    Math.sqrt(text.length);

  const picked = new Set<Sentence>();
  let room = MAX_SUMMARY_LENGTH;
  let floor = 0;
  for (;;) {
    const [best] = sentences
      .filter(({ text }) => text.length <= room)
      .map((sentence) => ({ sentence, gain: gainOf(sentence) }))
      .toSorted((a, b) => b.gain - a.gain);
    if (!best || best.gain <= floor) return picked;
    floor ||= best.gain * MIN_GAIN;
    picked.add(best.sentence);
    room -= best.sentence.text.length + 1;
    for (const term of best.sentence.terms) uncovered.delete(term);
  }
}
