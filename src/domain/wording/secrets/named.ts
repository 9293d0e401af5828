/** Secrets that could be any string, and are known by what they are called. */
import { isPlaceholder } from "./shapes.ts";
import { MASK, type Span, spansOf } from "./spans.ts";

const PASSWORD =
  "pass(?:word|wd|phrase|code)|passwort|passord|lösenord|wachtwoord|mot de passe|contraseña|senha|пароль|密码|パスワード";
const KEY =
  "(?:api|access|secret|private|signing|encryption|master|account|licen[cs]e|auth|app|client)[ _-]?key";
const NAME = `(?:${PASSWORD}|${KEY}|secret(?:_key_base)?|token|credentials?|(?<![a-z])(?:pwd|pass|pw|auth|pin)|_key)`;

/** Every rule here needs one of these words. */
export const MAY_NAME_A_SECRET = new RegExp(
  `${PASSWORD}|key|secret|token|credential|bearer|basic|auth|pass|pw|pin|cv[vc]|code|phrase|curl|mysql|sig=`,
  "i",
);

const QUOTED = String.raw`(?<=")(?:[^"\\\n]|\\.){1,4096}(?=")|(?<=')[^'\n]{1,4096}(?=')|(?<=“)[^”\n]{1,256}(?=”)|(?<=\x60)[^\x60\n]{1,4096}(?=\x60)`;
const VALUE = String.raw`["'“\x60]?(?<secret>${QUOTED}|[^\s"'“\x60]+)`;
const rule = (source: string) => new RegExp(source, "dgi");

const ASSIGNED = rule(
  String.raw`(?<name>${NAME})(?:\\?["'])?\]?(?<sign>[ \t]{0,8}(?::=|=>|[:：=])[ \t]{0,8})(?![=:])${VALUE}`,
);
const FLAG = rule(String.raw`(?<![\w-])--[\w-]{0,40}?${NAME} (?!-)${VALUE}`);
const IN_QUERY = rule(
  String.raw`[?&](?:[\w-]{0,40}?${NAME}|key|sig|[\w-]{0,20}signature)=(?<secret>[^\s&#"']{8,4096})`,
);
const COMMAND = rule(
  String.raw`(?:\bcurl\b[^\n]{0,300}? (?:-u|--user) ?["']?[^\s:]{1,64}:|\bmysql\w{0,8} [^\n]{0,200}?(?<= )-p(?=\D)|\bsshpass -p ?)${VALUE}`,
);
const AUTHORISATION = rule(
  String.raw`\b(?:(?<header>authorization["']?[:=] ?["']?)(?:bearer|basic|token)|bearer|basic) (?<secret>[\w.~+/-]+={0,2})`,
);

/** "For the router", "on my laptop". */
const OF_WHAT = String.raw`(?: (?:for|to|of|on|at)(?: [^\s,;]{1,40}){1,4}?)?`;
const IS = String.raw`(?:['’]s| (?:is|was|to|ist|est|es|er|är|é|[-–—])(?: (?:now|still|just|actually|set to))?):? `;
const SPOKEN = rule(
  String.raw`(?<name>${PASSWORD}|${KEY}|\btoken|\bsecret|\bpw)(?:(?<verb>${OF_WHAT}(?:${IS}|: )|[是は] ?)| )(?=${VALUE})`,
);
const PIN = rule(
  String.raw`\b(?:pin|cv[vc]|passcode|(?:pin|door|gate|alarm|safe|lock|access|security|unlock|verification|recovery|backup|2fa) code)(?: number)?${OF_WHAT}(?:${IS}|[:=] ?| )(?<secret>\d{3,12}(?:[ -]\d{2,6}){0,3})\b(?![.,]\d)`,
);
const PHRASE = rule(
  String.raw`\b(?:pass|seed |recovery )phrase(?:${IS}|: )(?<secret>(?:[a-z]{3,12} ){3,23}[a-z]{3,12})(?=[.,;\n]|$)`,
);

const TELLING_WORD = /(?<![a-z])(?:key|token|secret|password|credential)s?\b/i;
const LONG_WORD = /(?<![\w+/=.:@\\-])[\w+/-]{20}[\w+/-]*={0,2}/dg;
const NEARBY = 48;

/** What people say of a password, as opposed to what it is. */
const REMARK =
  /^(?:\w+(?:ed|ing|ly|less|able|ible)|an?|the|my|too|so|not|no|none|in|on|at|very|really|that|this|it|weak|strong|long|short|wrong|right|correct|incorrect|invalid|valid|safe|secure|insecure|unique|random|simple|complex|easy|hard|bad|good|fine|ok|okay|old|new|empty|blank|different|lost|forgotten|gone|private|secret|important|optional|mandatory|necessary|unknown|what|here|there)$/i;
/** Types, constants and code that fetches the secret from elsewhere. */
const CODE =
  /^(?:true|false|null|nil|none|undefined|str|string|number|int|bool|boolean|any|await|new|required|optional)\b|^[a-z_$][\w$]*(?:\.[a-z_$]+)+(?:[([]|[,;)]*$)|^[a-z_$][\w$]*[([]|^[[{(|>]/i;

const isQuoted = (match: RegExpExecArray): boolean =>
  /["'“`]/.test(match.input.charAt((match.indices?.groups?.secret?.[0] ?? 0) - 1));
const isPassword = (name = ""): boolean =>
  !/key|token|secret|credential|auth|pin|^pass$/i.test(name);
/** No word or number of any language: letters mixed with digits, symbols or inner capitals. */
const isScrambled = (value: string): boolean =>
  /\p{L}/u.test(value) &&
  /[\d!@#$%^&*_+=]|\p{Ll}\p{Lu}/u.test(value) &&
  !/:\/\/|^[~./]/.test(value);
const bare = (value: string): string => value.replace(/(?<![.,;)}。])[.,;)}。]+$/, "");

function isAssigned(value: string, match: RegExpExecArray): boolean {
  const { name = "", sign = "" } = match.groups ?? {};
  if (isPlaceholder(bare(value)) || /^\\+$/.test(value)) return false;
  if (!isQuoted(match) && CODE.test(value)) return false;
  if (/^pin$/i.test(name)) return /^\d{4}/.test(value);
  if (/^(?:_key|auth|pwd)$/i.test(name))
    return value.length >= 8 && /\d/.test(value) && isScrambled(value);
  if (isQuoted(match) || sign === "=") return isPassword(name) || value.length >= 6;
  // After a colon it may be prose: "my secret: patience".
  const isPartOfName = /\w/.test(match.input.charAt(match.index - 1));
  if (isPartOfName && value.length >= 6) return true;
  return isSpoken(value, match);
}

function isSpoken(said: string, match: RegExpExecArray): boolean {
  const { name, verb, sign } = match.groups ?? {};
  const value = bare(said).replace(/[?!]$/, "");
  const isStated = (verb ?? sign) !== undefined;
  if (isPlaceholder(value) || value.length < 4 || value.includes(MASK)) return false;
  if (!isPassword(name)) return value.length >= 8 && /\d/.test(value) && isScrambled(value);
  if (!isStated)
    return isQuoted(match) || (/\d/.test(value) && isScrambled(value) && value.length >= 6);
  if (isQuoted(match) || /^\d+$/.test(value) || (isScrambled(value) && !/^\d+-\w+$/.test(value)))
    return true;
  // A plain word is the password if the clause ends with it, and it is no remark.
  const end = match.indices?.groups?.secret?.[1] ?? 0;
  const endsClause =
    value !== said || /^(?:\s*$|\r?\n| (?:and|but|so|if)\b)/.test(match.input.slice(end, end + 8));
  const isPurpose =
    / to $/.test(verb ?? "") &&
    !/\b(?:chang|set|reset|updat)/i.test(
      match.input.slice(Math.max(0, match.index - 30), match.index),
    );
  return endsClause && !isPurpose && !REMARK.test(value) && !said.endsWith("?");
}

function isCredential(value: string, match: RegExpExecArray): boolean {
  if (match.groups?.header) return !/^[A-Z_]+$|^token$/.test(value);
  return (
    value.length >= 12 &&
    /\d|=$|(?:[a-z][A-Z].*){3}/.test(value.slice(0, 64)) &&
    !/^[a-z]+[-/]/.test(value)
  );
}

/** Random strings switch between digits, capitals and small letters far more than names do. */
function looksRandom(word: string): boolean {
  const sample = word.slice(0, 128);
  const runs = sample.match(/\d+|[A-Z][a-z]+|[A-Z]+|[a-z]+/g) ?? [];
  return /\d/.test(sample) && runs.length > sample.length / 3.5 && new Set(sample).size >= 10;
}

function isBesideTellingWord(word: string, { input, index }: RegExpExecArray): boolean {
  const before = input.slice(Math.max(0, index - NEARBY), index);
  const after = input.slice(index + word.length, index + word.length + NEARBY / 2);
  const isHashOrId = /^(?:[\da-f]{40}|[\da-f]{64}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/i.test(
    word,
  );
  return (
    !isHashOrId &&
    !/ssh-\w+ $/.test(before) &&
    TELLING_WORD.test(`${before} ${after}`) &&
    looksRandom(word)
  );
}

/** Closing punctuation belongs to the sentence, unless quotes say otherwise. */
function* trimmed(text: string, spans: Iterable<Span>): Generator<Span> {
  for (const [start, end] of spans) {
    const isEnclosed = /["'“`]/.test(text.charAt(start - 1));
    const value = text.slice(start, end);
    const isInQuery = /[?&][\w-]+=$/.test(text.slice(Math.max(0, start - 64), start));
    const { length } = isEnclosed
      ? value
      : bare(isInQuery ? (value.split("&", 1)[0] ?? "") : value);
    if (length > 0) yield [start, start + length];
  }
}

export function* namedSecrets(text: string): Generator<Span> {
  const isGiven = (value: string) => !isPlaceholder(value);
  yield* trimmed(text, spansOf(text, ASSIGNED, isAssigned));
  yield* trimmed(text, spansOf(text, SPOKEN, isSpoken));
  yield* trimmed(
    text,
    spansOf(text, FLAG, (value) => isGiven(value) && !/^(?:flag|option|is|to|and|or)$/.test(value)),
  );
  yield* trimmed(text, spansOf(text, AUTHORISATION, isCredential));
  yield* spansOf(text, COMMAND, isGiven);
  yield* spansOf(text, IN_QUERY, isGiven);
  yield* spansOf(text, PIN);
  yield* spansOf(text, PHRASE, (words) => !REMARK.test(words.split(" ", 1)[0] ?? ""));
  yield* spansOf(text, LONG_WORD, isBesideTellingWord);
}
