import { forms } from "./terms.ts";

/** Honorifics and common given names: enough to see that a name is a person's, and no firm's. */
export const PERSONAL_NAMES = forms(`mr mrs ms miss dr prof professor mr. mrs. ms. dr. prof.
  aaron adam ahmed aisha alan alex ali alice amanda amy ana andrea andrew andy angela ann anna anne
  anthony astrid barbara ben beth bill bob brian carlos carol catherine charles charlie chen chloe
  chris claire dan daniel dave david deborah diana elena elizabeth ella emily emma eric erik eva
  fatima frank gary george grace greg hannah hans harry helen henry ian ingrid ivan jack jake james
  jane jason jeff jen jennifer jenny jessica jim joe john jonas jose joseph josh juan julia julie
  karen kate katie kevin kim lars laura lauren leo linda lisa liz lucy luis luke marco maria marie
  mark martin mary matt matthew maya megan mei michael michelle mike mohammed nancy nick nicole nina
  olga oliver olivia omar patrick paul pedro peter pierre priya rachel raj rahul rebecca richard rob
  robert ryan sam samantha sandra sara sarah scott sean simon sofia sophie stephen steve steven susan
  thomas tim tom tomas tony victoria wei william yuki zoe`);
