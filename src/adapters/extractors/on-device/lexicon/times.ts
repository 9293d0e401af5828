import { wordSet } from "../../../../domain/wording/word-lists.ts";
import { phrases } from "./notation.ts";

export const WEEKDAYS = wordSet("monday tuesday wednesday thursday friday saturday sunday");
export const MONTHS = wordSet(`january february march april may june july august september october
  november december`);
export const PERIODS = wordSet(`week weekend month year decade semester spring summer autumn fall
  winter`);
export const HOURS = wordSet("morning afternoon evening night day hour minute time");
export const DATING = wordSet("yesterday recently");

export const HABITUALLY = wordSet(`always usually never often normally typically generally mostly
  mainly regularly rarely seldom sometimes occasionally every daily weekly monthly anymore nowadays
  lately professionally`);
export const RECURRING = phrases(`times|once|twice|days|hours|miles a|per|each day|week|month|year,
  on|most weekends|weekdays|days|mornings|evenings|nights, no longer, any more, these days,
  for a living, at work`);
export const FLEETINGLY = phrases(`today, tonight, right now, at the moment, earlier, last night,
  this morning|afternoon|evening|time, all day|night|morning, for now, hour|hours|minutes ago,
  a|one sec|second|minute|moment, for|in an hour, for hours, for lunch|breakfast|dinner`);
export const THESE_DAYS = phrases("right now, at the moment");
export const HOW_OFTEN = phrases("much|often|regularly|daily|professionally, a lot");
