/** Secrets given away in a sentence: "the wifi password is …". */
import { type Span, spansOf, type Suspect } from "./spans.ts";
import {
  isScrambled,
  KEY,
  looksLikeKey,
  namesAPassword,
  PASSWORD,
  rule,
  VALUE,
} from "./vocabulary.ts";

/** "For the router", "on my laptop". */
const OF_WHAT = String.raw`(?: (?:for|to|of|on|at)(?: [^\s,;]{1,40}){1,4}?)??`;
const IS = `(?:['’]s| (?:is|was|to|ist|est|es|er|är|é|[-–—])(?: (?:now|still|just|actually|set to))?):? `;
const NAME = String.raw`(?<name>${PASSWORD}|${KEY}|\b(?:token|secret|pw))`;
const CODE_NAME =
  "pin|cv[vc]|passcode|(?:pin|door|gate|alarm|safe|lock|access|security|unlock|verification|recovery|backup|2fa) code";

// The value is only looked at, so that a word which is no secret can start the next match.
const STATED = rule(`${NAME}(?<verb>${OF_WHAT}(?:${IS}|: ))(?=${VALUE})`);
const BESIDE = rule(`${NAME} (?=${VALUE})`);
const UNSPACED = rule(String.raw`${NAME}[是は：] ?(?<secret>[!-~]{4,256})`);
const PIN = rule(
  String.raw`\b(?:${CODE_NAME})(?: number)?(?:${OF_WHAT}(?:${IS}|[:=] ?)| )(?<secret>\d{3,12}(?:[ -]\d{2,6}){0,3})\b(?![.,]\d)`,
);
const NAMED_AFTER = rule(
  String.raw`(?<![^\s"'])(?<secret>[^\s"']{4,256})["']? (?:is|was) (?:my|our|the)(?: [\w-]{1,20}){0,2}? (?<name>${PASSWORD}|${CODE_NAME})(?= *(?:[.,;!\n]|$|for\b|to\b|on\b))`,
);
const SEVERAL_WORDS = rule(
  String.raw`(?:${PASSWORD})${OF_WHAT}(?:${IS}|: )(?<secret>(?:[a-z]{3,16} ){1,7}[a-z]{3,16})(?=[.,;!\n]|$)`,
);
const PHRASE = rule(
  String.raw`\b(?:pass|seed |recovery )phrase(?:${IS}|: )(?<secret>(?:[a-z]{3,12} ){3,23}[a-z]{3,12})(?=[.,;\n]|$)`,
);

/** What people say of a password, as opposed to what it is. */
const REMARK =
  /^(?:\w+(?:ed|ing|ly|less|able|ible)|the|too|not|none|null|very|that|this|weak|strong|long|short|wrong|right|(?:in)?(?:correct|valid|secure)|safe|unique|random|simple|complex|easy|hard|good|fine|okay|awful|empty|blank|different|lost|stolen|forgotten|gone|private|secret|important|optional|mandatory|necessary|unknown|what|here|there|string|true|false|case-sensitive)!?$/i;
/** A run of words with one of these is a sentence. */
const GRAMMAR =
  /\b(?:the|and|but|for|not|from|with|that|this|than|too|very|our|your|his|her|their|its|all|any|same|just|only|still|also|always|never|quite|really|pretty|about|under|inside|somewhere|something|nothing|enough|now|due|out|over|way|long|characters|letters)\b/i;
const ENDS_CLAUSE = /^(?:\s*$|\r?\n|[.,;)，。](?!\w)| (?:and|but|so|if)\b)/;

function isStated({ value, groups, isQuoted, before, after }: Suspect): boolean {
  if (!namesAPassword(groups.name)) return looksLikeKey(value);
  if (isQuoted || /^\d{4,}$/.test(value)) return true;
  // Too short, a length such as "12-character", a call, or a question.
  if (value.length < 4 || /^\d+-\p{L}+$|^[\w.]+[([]|^\p{L}+\?$/u.test(value)) return false;
  if (isScrambled(value)) return true;
  const isPurpose = groups.verb?.endsWith(" to ") && !/\b(?:chang|(?:re)?set|updat)/i.test(before);
  // A plain word is the password if the clause ends with it.
  return /^\w/.test(value) && ENDS_CLAUSE.test(after) && !isPurpose && !REMARK.test(value);
}

const standsBeside = ({ value, groups, isQuoted }: Suspect): boolean =>
  namesAPassword(groups.name)
    ? isQuoted || (value.length >= 6 && /\d/.test(value) && isScrambled(value))
    : value.length >= 12 && looksLikeKey(value);

export function* spokenSecrets(text: string): Generator<Span> {
  yield* spansOf(text, STATED, isStated);
  yield* spansOf(text, BESIDE, standsBeside);
  yield* spansOf(text, UNSPACED);
  yield* spansOf(text, PIN);
  yield* spansOf(text, NAMED_AFTER, ({ value }) => /\d/.test(value) || isScrambled(value));
  yield* spansOf(
    text,
    SEVERAL_WORDS,
    ({ value }) => !GRAMMAR.test(value) && !REMARK.test(value.split(" ", 1)[0] ?? ""),
  );
  yield* spansOf(text, PHRASE, ({ value }) => !REMARK.test(value.split(" ", 1)[0] ?? ""));
}
