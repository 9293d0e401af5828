import { unique } from "../../domain/values.ts";
import { isStopTerm, termsOf } from "../../projections/text/words.ts";

/** The stems that say what a text is about. */
export const tellingTerms = (text: string): string[] =>
  unique(termsOf(text).filter((term) => !isStopTerm(term)));
