import type { Role } from "../../domain/events.ts";

/** Hints, from a message's wording, of how likely it is to answer something. English only. */
export const CUE = {
  asks: 1,
  endsAsking: 2,
  firstPerson: 4,
  time: 8,
  name: 16,
  number: 32,
  fromAssistant: 64,
} as const;

const ASKS = /[?？]/;
const ENDS_ASKING = /[?？]\W{0,8}$/;
export const FIRST_PERSON = /\b(?:i|my|me|we|our)\b/i;
const TIME =
  /\b(?:yesterday|today|tonight|tomorrow|ago|recently|last|next|since|weekend|weeks?|months?|years?|(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|april|june|july|august|september|october|november|december|(?:19|20)\d\d)\b/i;
/** A capital in the middle of a sentence. */
const NAME = /[\p{Ll},] \p{Lu}\p{Ll}/u;

export const cuesOf = (text: string, role: Role | undefined): number =>
  (role === "assistant" ? CUE.fromAssistant : 0) |
  (ASKS.test(text) ? CUE.asks : 0) |
  (ENDS_ASKING.test(text.slice(-9)) ? CUE.endsAsking : 0) |
  (FIRST_PERSON.test(text) ? CUE.firstPerson : 0) |
  (TIME.test(text) ? CUE.time : 0) |
  (NAME.test(text) ? CUE.name : 0) |
  (/\p{Nd}/u.test(text) ? CUE.number : 0);
