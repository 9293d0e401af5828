/** What people read is built as data and escaped here, so that no view can forget to. */
import { escapeLine, escapeLines } from "./escape.ts";

export type Span = string | { readonly text: string; readonly sgr: number };

/** Text that wraps, and breaks its lines, to the right of a lead. */
interface Hanging {
  readonly lead: Span;
  readonly body: Span;
}

export type Line = Span | Span[] | Hanging;

export interface Canvas {
  readonly hasColour: boolean;
  readonly columns: number;
}

const MIN_BODY_COLUMNS = 20;

const styled =
  (sgr: number) =>
  (text: string): Span => ({ text, sgr });

export const bold = styled(1);
export const dim = styled(2);
export const bad = styled(31);
export const good = styled(32);
export const caution = styled(33);
export const accent = styled(36);

export const hanging = (lead: Span, body: Span): Line => ({ lead, body });

/** Labelled values, aligned. A row without a value is left out. */
export function fields(rows: readonly (readonly [string, Span | undefined])[]): Line[] {
  const width = widest(rows.flatMap(([label, value]) => (value ? [label] : []))) + 2;
  return rows.flatMap(([label, value]) => (value ? hanging(dim(label.padEnd(width)), value) : []));
}

export const widest = (texts: readonly string[]): number =>
  texts.reduce((width, text) => Math.max(width, text.length), 0);

export const render = (lines: readonly Line[], canvas: Canvas): string =>
  lines.map((line) => `${renderLine(line, canvas)}\n`).join("");

function renderLine(line: Line, { hasColour, columns }: Canvas): string {
  const paint = (span: Span, safe: string) =>
    hasColour && typeof span !== "string" ? `\x1b[${span.sgr}m${safe}\x1b[0m` : safe;

  if (typeof line === "string" || !("lead" in line)) {
    const spans = Array.isArray(line) ? line : [line];
    return spans.map((span) => paint(span, escapeLine(textOf(span)))).join("");
  }
  const lead = escapeLine(textOf(line.lead));
  const rows = escapeLines(textOf(line.body).replaceAll("\r\n", "\n").trimEnd())
    .split("\n")
    .flatMap((row) => wrap(row, Math.max(columns - lead.length, MIN_BODY_COLUMNS)))
    .map((row) => paint(line.body, row));
  return paint(line.lead, lead) + rows.join(`\n${" ".repeat(lead.length)}`);
}

const textOf = (span: Span): string => (typeof span === "string" ? span : span.text);

/** Breaks only at spaces, so that a long path or id can still be copied whole. */
function wrap(text: string, columns: number): string[] {
  const rows: string[] = [];
  let row: string | undefined;
  for (const word of text.split(" ")) {
    if (row === undefined) row = word;
    else if (row.length + word.length < columns) row += ` ${word}`;
    else {
      rows.push(row);
      row = word;
    }
  }
  return [...rows, row ?? ""];
}
