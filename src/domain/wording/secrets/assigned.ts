/** Secrets in code, settings, commands and requests, known by what they are assigned to. */
import { type Span, spansOf, type Suspect } from "./spans.ts";
import { KEY, looksLikeKey, namesAPassword, PASSWORD, rule, VALUE } from "./vocabulary.ts";

const SURE_NAME = `${PASSWORD}|${KEY}|secret(?:_key_base)?|token|credentials?|(?<=_)(?:pass|pwd|pw)`;
/** These as often name a directory, a column or a flag, so the value has to look the part. */
const DOUBTFUL_NAME = "(?<![a-z])(?:pass|pwd|pw|auth|pin|key)";

const ASSIGNMENT = rule(
  String.raw`(?:(?<name>${SURE_NAME})|${DOUBTFUL_NAME})(?:\\?["'])?\]?(?<sign>[ \t]{0,8}(?::=|=>|[:=])[ \t]{0,8})(?![=:{[])${VALUE}`,
);
const FLAG = rule(String.raw`(?<![\w-])--[\w-]{0,40}?(?:${SURE_NAME}|pass) (?!-)${VALUE}`);
const SIGNED_URL = rule(String.raw`[?&](?:sig|[\w-]{0,20}signature)=(?<secret>[^\s&#"']{16,4096})`);
const LOGIN_COMMAND = rule(
  String.raw`(?:\bcurl\b[^\n]{0,300}? (?:-u|--user) ?["']?[^\s:]{1,64}:|\bmysql\w{0,8} [^\n]{0,200}?(?<= )-p(?=\D)|\bsshpass -p ?)${VALUE}`,
);
const AUTHORISATION = rule(
  String.raw`\b(?:(?<header>authorization["']?[:=] ?["']?)(?:bearer|basic|token)|bearer|basic) (?<secret>[\w.~+/-]*[\w~+/-]={0,2})`,
);

/** Types, constants and expressions that fetch the secret from elsewhere. */
const CODE =
  /^(?:(?:true|false|null|nil|none|undefined|str|string|number|int|bool|boolean|any|await|new|required|optional)$|[a-z_$][\w$]*(?:(?:\.[a-z_$]+)+(?:[([!]|$)|[([])|[(|>])/i;

function isAssigned({ value, groups, isQuoted, before }: Suspect): boolean {
  if (!isQuoted && CODE.test(value.slice(0, 128))) return false;
  if (!groups.name)
    return value.length >= 16 && looksLikeKey(value) && !/[/:].*[/:.]/.test(value.slice(0, 128));
  const isLongEnough = namesAPassword(groups.name) || value.length >= 6;
  // With spaces, "token = other" passes a variable on, and "my secret: patience" is prose.
  const isSetting = groups.sign?.length === 1 || (groups.sign === ": " && /\w$/.test(before));
  return isLongEnough && (isQuoted || (isSetting && value !== groups.name) || looksLikeKey(value));
}

function isCredential({ value, groups }: Suspect): boolean {
  if (groups.header) return !/^(?:[A-Z_]+|token)$/.test(value);
  const isEncoded = /\d|=$|(?:[a-z][A-Z].*){3}/.test(value.slice(0, 64));
  return value.length >= 12 && isEncoded && !/^[a-z\d]+(?:[-/][a-z]+)+$/i.test(value.slice(0, 64));
}

export function* assignedSecrets(text: string): Generator<Span> {
  yield* spansOf(text, ASSIGNMENT, isAssigned);
  yield* spansOf(text, FLAG, ({ value }) => !/^(?:flag|option|argument|is|to|and|or)$/.test(value));
  yield* spansOf(text, SIGNED_URL);
  yield* spansOf(text, LOGIN_COMMAND);
  yield* spansOf(text, AUTHORISATION, isCredential);
}
