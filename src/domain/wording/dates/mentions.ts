import { type Form, FORMS, type Words } from "./forms.ts";
import { type Tense, tenseAround } from "./tense.ts";

/** What a time does in its sentence. `other` only qualifies something: "before", "a bill for". */
type Role = "at" | "since" | "from" | "between" | "until" | "to" | "other";

/** Words that name a time, with what the sentence around them says of it. */
export interface Mention {
  readonly form: Form;
  readonly words: Words;
  readonly start: number;
  readonly end: number;
  /** The sentence on either side. */
  readonly before: string;
  readonly after: string;
  readonly tense: Tense;
  /** Absent when no preposition leads it. */
  readonly role: Role | undefined;
  /** Words for a part of it, between the preposition and the time: "early ", "the end of ". */
  readonly part: string;
}

/** How far to look on either side, which keeps the work linear in the text. */
const REACH = 160;

const ROLES: Readonly<Record<Role, string>> = {
  since: "since",
  from: "(?:starting|beginning|effective)(?: from| in| on)?|as of|from",
  between: "between",
  until: "until|till|til|through|thru|up to",
  to: "to",
  at: "in|on|at|during|around|over",
  other: "by|before|after|for|of|than|about",
};
const ROLE_NAMES = Object.keys(ROLES) as Role[];
const PART = "(?:early|late|mid)[ -]|the (?:start|beginning|middle|end) of ";
const LEAD = new RegExp(
  String.raw`\b(?:(?:${ROLE_NAMES.map((role) => `(${ROLES[role]})`).join("|")}) )?(?<part>${PART})?$`,
  "i",
);

const SENTENCE_BREAK = /[.!?]\s|\n/;
const DETERMINER = /\b(?:the|my|our|your|his|their|its|every|each|every other)\s$/i;
const OPEN_QUOTE = /(?:^|[\s(])["“][^"”]*$/;
/** "2000 words", "1999 kr": a unit or a plural makes the number an amount. */
const COUNTED =
  /^ ?(?:k[gmr]?|m|mi|ml|ft|lbs?|sq|square|k?cal|rpm|px|[mg]b|usd|eur|gbp|nok|yen|people|(?!(?:as|was|is|has|his|this|thus|plus|its|across|unless|thanks|onwards)\b)[a-z]+s)\b/;

const MORE_DAYS = /^(?:,| and| or| &) (?:the )?[0-3]?\d(?:st|nd|rd|th)(?! (?:of )?[A-Z]| of)\b/;
const EARLIER_DAYS = /(?<![A-Z][a-z]{2,8} )\b[0-3]?\d(?:st|nd|rd|th)(?:,| and| or| &) $/;

function mentionAt(text: string, form: Form, match: RegExpExecArray): Mention {
  const start = match.index;
  const end = start + match[0].length;
  const before =
    text
      .slice(Math.max(0, start - REACH), start)
      .split(SENTENCE_BREAK)
      .at(-1) ?? "";
  const after = text.slice(end, end + REACH).split(SENTENCE_BREAK)[0] ?? "";
  const lead = LEAD.exec(before);
  const groups = Object.entries(match.groups ?? {});
  return {
    form,
    words: Object.fromEntries(groups.map(([name, word]) => [name, word?.toLowerCase()])),
    start,
    end,
    before,
    after,
    tense: tenseAround(before, after),
    role: ROLE_NAMES.find((_, index) => lead?.[index + 1] !== undefined),
    part: lead?.groups?.part ?? "",
  };
}

/** Whether words that look like a time are a title, a verb, an amount or some other "last". */
function isLookalike({ form, words, before, after, role }: Mention, said: string): boolean {
  if (OPEN_QUOTE.test(before)) return true;
  if (form.kind === "relative") {
    const isTitle = /^[A-Z][a-z]/.test(said) && /[\p{L},] $/u.test(before);
    if (DETERMINER.test(before) || (isTitle && !words.month && !words.weekday)) return true;
  }
  const isVerb = /\b(?:may|march|mar)\b/.test(said) && !words.year && words.which !== "last";
  if (isVerb && (role === undefined || role === "to" || role === "other")) return true;
  // One day of a list cannot be rewritten without the others.
  if (form.kind === "yearly" && words.day && (MORE_DAYS.test(after) || EARLIER_DAYS.test(before)))
    return true;
  const endsInNumber = /\d$/.test(said) && !(words.year && (words.month ?? words.a));
  return endsInNumber && COUNTED.test(after);
}

/** In order. Where two overlap, the one that starts first wins, and then the longer. */
export function mentionsIn(text: string): Mention[] {
  const matches = FORMS.flatMap((form) =>
    Array.from(text.matchAll(form.pattern), (match) => ({ form, match })),
  ).toSorted((a, b) => a.match.index - b.match.index || b.match[0].length - a.match[0].length);

  const mentions: Mention[] = [];
  let taken = 0;
  for (const { form, match } of matches) {
    if (match.index < taken) continue;
    const mention = mentionAt(text, form, match);
    taken = mention.end;
    if (!isLookalike(mention, match[0])) mentions.push(mention);
  }
  return mentions;
}
