/** Secrets that their own shape gives away. */
import { type Span, spansOf, type Suspect } from "./spans.ts";

const TOKENS = [
  /(?:sk|gsk|xai|pplx|nvapi)[-_][\w-]{20}/, // OpenAI, Anthropic and their like
  /[sr]k_(?:live|test)_\w{10}|whsec_\w{20}/, // Stripe
  /gh[pousr]_\w{20}|github_pat_\w{20}|gl(?:pat|rt|dt)-[\w-]{16}/,
  /xox[abeprs]-[\w-]{10}|xapp-\d-[\w-]{10}/, // Slack
  /(?:AKIA|ASIA)[A-Z\d]{16}/, // AWS
  /AIza[\w-]{30}|GOCSPX-[\w-]{20}|ya29\.[\w.-]{20}/, // Google
  /(?:npm|hf|r8|sbp|shpat|shpss|lin_api|ntn|do[opr]_v1)_[A-Za-z\d]{30}/,
  /pypi-AgE[\w-]{30}|dckr_pat_[\w-]{20}|hv[sb]\.[\w-]{24}|AGE-SECRET-KEY-1\w{50}/,
  /SG\.[\w-]{20,24}\.[\w-]{30}/, // SendGrid
  /eyJ[\w-]{8,4096}\.[\w-]{2,16384}\./, // JSON web token
];

// Each shape is only a start. The rest of the word goes with it, however long.
const TOKEN = new RegExp(
  String.raw`(?<![\w-])(?:${TOKENS.map(({ source }) => source).join("|")})[\w-]*`,
  "dg",
);

/** A block that was cut off before its end still holds most of a key. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:[^]{0,16384}?(?:-----END [A-Z ]{0,40}-----|(?=-----BEGIN ))|(?:(?:\s|\\n){1,8}[\w+/=]{16,4096}){0,256})/dg;

const URL_PASSWORD = /:\/\/[^\s:/@]{0,128}:(?<secret>[^\s/]{1,256})@(?=[\w[])/dg;
const WEBHOOK =
  /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/(?<secret>[\w/-]{20,200})/dg;
const CARD =
  /(?<![\w.-])[2-6]\d{3}(?:\d{9,15}|([ -])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))(?![\w-]|\.\d)/dg;

/** Words joined by hyphens, such as a branch called "sk-learn-pipeline-refactoring", are no token. */
const isToken = ({ value }: Suspect): boolean => /[\dA-Z]/.test(value);

function passesLuhn({ value }: Suspect): boolean {
  const digits = Array.from(value.replace(/\D/g, ""), Number).toReversed();
  const doubled = (digit: number) => (digit > 4 ? 2 * digit - 9 : 2 * digit);
  return (
    digits.reduce((sum, digit, place) => sum + (place % 2 ? doubled(digit) : digit), 0) % 10 === 0
  );
}

export function* shapedSecrets(text: string): Generator<Span> {
  yield* spansOf(text, TOKEN, isToken);
  yield* spansOf(text, PRIVATE_KEY);
  yield* spansOf(text, URL_PASSWORD);
  yield* spansOf(text, WEBHOOK);
  yield* spansOf(text, CARD, passesLuhn);
}
