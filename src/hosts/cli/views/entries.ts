import { accent, dim, hanging, type Line, type Span, widest } from "../terminal/lines.ts";

/** One item of a list: a label in the margin, its text, and a line of notes under the text. */
export interface Entry {
  readonly label: string;
  readonly text: Span;
  readonly notes?: string;
  /** Each goes on a line of its own, under the notes. */
  readonly details?: readonly string[];
}

/** One long label is no reason to push every text to the right. */
const MAX_MARGIN = 20;

export function entryLines(entries: readonly Entry[]): Line[] {
  const margin = Math.min(widest(entries.map(({ label }) => label)), MAX_MARGIN);
  return entries.flatMap(({ label, text, notes, details = [] }) => {
    const lead = `${label.padEnd(margin)}  `;
    const below = (notes ? [notes, ...details] : details).map((line) =>
      hanging(" ".repeat(lead.length), dim(line)),
    );
    return [hanging(accent(lead), text), ...below];
  });
}
