import { termOf, terms } from "./terms.ts";

export const BE = termOf("be");
export const HAVE = termOf("have");
export const LIKE = termOf("like");
export const PREFER = termOf("prefer");
export const WANT = termOf("want");
export const FAVOURITE = termOf("favourite");
/** The predicate of "I quit X" or "I sold X": whatever was done with X has ended. */
export const INVOLVED = "*";

export const DISLIKING = terms("hate dislike detest despise loathe");
export const FOND = terms("fan fond into keen interested passionate obsessed crazy lover");
export const AVERSE = terms("sick tired");
export const WISHING = terms("want wish hope plan intend consider dream aim wonder");
export const BELIEVING = terms("think believe guess suppose reckon");
export const REPORTING = terms("say claim assume pretend joke");
export const OBTAINING = terms("buy adopt get");
export const STARTING = terms("begin resume");
export const ENDING = terms("stop quit sell leave cancel ditch abandon dump divorce rehome");
export const SWITCHING = terms(
  "switch change move migrate replace swap upgrade transfer reschedule",
);
export const BECOMING = terms("become turn");
export const REPLACING = terms("replace swap");
export const MOVING = terms("move relocate settle emigrate");
export const LEAVING = terms("leave");
export const GETTING = terms("get take accept land begin");
/** Ways of having a number of something. */
export const AMOUNTING = terms("be have get reach hit bring");
/** These stand in for a more exact verb: one finishes a book by reading it. */
export const COMPLETING = terms("do finish complete put manage");
/** These say nothing without an object, and little with one. */
export const VAGUE = terms("be have do get go like know think want mind care see say mean believe");
/** Any dealing with something at all: "I have never tried it". */
export const ENCOUNTERING = terms("be have go do try see hear visit");
export const CONSUMING = terms("eat drink watch listen");
/** "Drinking tea" and "going to festivals" are just tea and festivals. */
export const PARTAKING = terms("eat drink watch listen play go");
/** Having or doing something in a way that ends when it is sold, left or given up. */
export const HOLDING = terms(`have keep use drive ride eat drink play smoke take attend go work
  subscribe study learn rent run live date`);
export const ACQUIRING = terms("have get buy adopt keep");

/** Done by choice, so that doing it is at odds with disliking it. */
export const ENJOYING = terms("eat drink play watch listen read collect");
/** Done with one thing of a kind at a time, as a rule. */
export const RELYING = terms("use drive ride take drink commute bank answer write code wear");

/** The tagger takes these for nouns or names when no pronoun comes before them. */
export const COMMON_VERBS =
  terms(`live work like hate dislike prefer use have drive play speak study
  teach eat drink run want need go move start manage lead love cost weigh pay make take commute smoke
  read write swim practise practice train visit meet wake sleep keep avoid ride cook attend quit
  call answer ski cycle`);
