import type { Dates } from "../../ports/learning.ts";
import type { Day, Stretch } from "./calendar.ts";
import type { Direction } from "./forms.ts";
import type { Mention } from "./mentions.ts";

/** The time that a mention names, and which of a fact's dates it gives, if any. */
export interface Reading {
  readonly mention: Mention;
  readonly stretch: Stretch;
  readonly gives: keyof Dates | undefined;
}

const HABIT =
  /\b(?:every|each|usually|always|often|normally|typically|sometimes|generally|annually|yearly|weekly|used to)\b/i;
const ANNIVERSARY = /\b(?:birthday|b-?day|anniversary|name day)(?:['’]s|s? (?:is|are|falls?))\b/i;
/** "A guitar from 1965" and "it is from last year" date the thing, not the fact. */
const ORIGIN = /\b(?:(?:an?|the|my|our|some)(?: [\p{L}-]+){1,2}|is|are|dates?) from $/iu;
/** In "I booked a trip in May", May could be when it was booked or when it is. */
const ARRANGED =
  /\b(?:signed up|registered|enrolled|entered|applied|booked|reserved|scheduled|planned|arranged|qualified|invited|agreed|promised|decided|tickets?) (?!(?:in|on) $)/i;
const RANGE_LINK =
  /^\s?(?:[-–—]|to|until|till|through|thru)\s?(?:the end of |early |late |mid-?)?$/i;

const recurs = ({ form }: Mention): boolean => form.kind === "yearly" || form.kind === "weekly";

function directionOf({ role, tense }: Mention): Direction {
  return role === "since" || tense === "past" || (tense === "perfect" && role !== "until")
    ? "back"
    : "forward";
}

/** Whether the sentence means one May or Friday, and not all of them. */
function meansOne({ form, role, tense, before, after, words }: Mention): boolean {
  if (role === "since") return true;
  if (HABIT.test(before + after) || /\bborn\b/i.test(before)) return false;
  if (role === "until" || /\b(?:starting|beginning|as of) (?:\w+ )?$/i.test(before)) return true;
  if (tense === "past" && ARRANGED.test(before)) return false;
  if (tense === "past" || tense === "future") return true;
  // "The office is cold in winter" and "stand-up is on Monday" hold every time round.
  return form.kind === "yearly" && !words.season && (tense === "scheduled" || role === "from");
}

function namesATime(mention: Mention): boolean {
  const { form, role, tense, words, before, after } = mention;
  if (form.kind === "ahead") return tense === "future" || tense === "scheduled";
  if (form.kind === "lasting") return tense === "perfect" || !!(words.now ?? words.past);
  if (ANNIVERSARY.test(before + after) && form.kind !== "relative") return false;
  if (form.isAmbiguous) {
    const isDeadline = /\b(?:by|before|after) $/i.test(before) && !words.year;
    const isLed = role !== undefined && role !== "to" && role !== "between" && role !== "other";
    // "On May" and "at 2015" are a person and an address.
    const isMisled = form.kind !== "weekly" && /\b(?:on|at) $/i.test(before);
    const isSender = tense === "past" && ORIGIN.test(before);
    if (!(isLed || isDeadline) || isMisled || isSender) return false;
  }
  return !recurs(mention) || meansOne(mention);
}

function dateGivenBy(mention: Mention, stretch: Stretch, today: Day): Reading["gives"] {
  const { form, role, before, after } = mention;
  if (ANNIVERSARY.test(before + after)) return undefined;
  if (form.kind === "lasting" || role === "since") return "validFrom";
  if (role === "from") return stretch.last < today && ORIGIN.test(before) ? undefined : "validFrom";
  // "I didn't start until June" says when it happened.
  if (role === "until") return /\bdid(?:n['’]t| not)\b/i.test(before) ? "occurredAt" : "validTo";
  return role === undefined || role === "at" ? "occurredAt" : undefined;
}

function readAlone(mention: Mention, today: Day): Reading[] {
  if (!namesATime(mention)) return [];
  const stretch = mention.form.read(mention.words, today, directionOf(mention));
  return stretch ? [{ mention, stretch, gives: dateGivenBy(mention, stretch, today) }] : [];
}

/** An end that comes round again is placed by the other: "from November to February". */
function readRange(opening: Mention, closing: Mention, today: Day): Reading[] {
  if (recurs(opening) && recurs(closing)) {
    const isSchedule = opening.form.kind === "weekly" || opening.tense === "timeless";
    if (isSchedule || HABIT.test(opening.before + opening.after)) return [];
  }
  const read = (mention: Mention, near: Day, direction: Direction) =>
    mention.form.read(mention.words, recurs(mention) ? near : today, direction);

  const direction = directionOf(opening);
  const isPlacedByEnd = recurs(opening) && (!recurs(closing) || direction === "forward");
  const end = isPlacedByEnd ? read(closing, today, direction) : undefined;
  const from = end ? read(opening, end.last, "back") : read(opening, today, direction);
  const to = end ?? (from && read(closing, from.first, "forward"));
  if (!from || !to || to.last < from.first) return [];
  return [
    { mention: { ...opening, role: "from" }, stretch: from, gives: "validFrom" },
    { mention: { ...closing, role: "until" }, stretch: to, gives: "validTo" },
  ];
}

function isRange(text: string, opening: Mention, closing: Mention): boolean {
  if (opening.form.kind === "lasting" || closing.form.kind === "lasting") return false;
  const link = text.slice(opening.end, closing.start);
  if (opening.role === "between") return link === " and ";
  // "I moved it from Monday to next week" is a change of plan.
  const isMoved = /\b(?:mov|push|postpon|chang|reschedul|switch)(?:ed|ing)\b/i.test(opening.before);
  const isOpened = opening.role === "from" || opening.role === "since" || !/\bto\b/.test(link);
  return isOpened && !isMoved && RANGE_LINK.test(link);
}

export function readingsOf(text: string, mentions: readonly Mention[], today: Day): Reading[] {
  const readings: Reading[] = [];
  let closed: Mention | undefined;
  for (const [index, mention] of mentions.entries()) {
    if (mention === closed) continue;
    const next = mentions[index + 1];
    if (next && isRange(text, mention, next)) {
      readings.push(...readRange(mention, next, today));
      closed = next;
    } else if (!/^ ?(?:to|[-–]) ?\d/.test(mention.after) || !mention.form.isAmbiguous) {
      // A year that runs on to some other number was an amount: "from 2000 to 3000".
      readings.push(...readAlone(mention, today));
    }
  }
  return readings;
}
