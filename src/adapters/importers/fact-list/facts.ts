import type { ImportedMemory } from "../../../domain/ports/importer.ts";
import { timeOf } from "../json/values.ts";
import { isPreamble, isStatement, isTopic, isUnfinished } from "../phrases.ts";
import { plainText } from "../plain-text.ts";
import { sentencesOf } from "../sentences.ts";
import { emphasisLevel, type Entry, entriesOf } from "./lines.ts";

/** Asked to list their memories, assistants write "[2025-03-01] - Likes tea" or "[unknown] - …". */
const dateTag = /^\[(\d{4}-\d\d-\d\d[^\]]*|unknown|no date|date unknown)\][\s.:–—-]*/i;
/** Longer than this, a line is a paragraph of prose and holds several facts. */
const maxFactLength = 500;
/** The Markdown lexer slows down, and may overflow the stack, on a very long line. */
const maxMarkupLength = 4000;

interface Line extends Entry {
  readonly text: string;
  readonly saidAt: string | undefined;
}

interface LeadIn {
  readonly line: Line;
  /** Whether its items are set like itself, with no bullet or indent to show where they end. */
  readonly isFlat: boolean;
}

/** A memory for each bullet or line, after the headings and lead-ins that it needs for its sense. */
export function factsIn(list: string): ImportedMemory[] {
  const facts: ImportedMemory[] = [];
  let headings: Line[] = [];
  let leadIns: LeadIn[] = [];

  const lines = entriesOf(list).map(lineOf);
  for (const [index, line] of lines.entries()) {
    const { text, saidAt, kind, level = 0 } = line;
    const [previous, next] = [lines[index - 1], lines[index + 1]];
    leadIns = leadIns.filter((leadIn) => leadsInto(leadIn, line, previous));

    if (kind === "heading") {
      headings = headings.filter((heading) => (heading.level ?? 0) < level);
      if (!isFactSetAsHeading(line, next)) {
        headings.push(line);
        continue;
      }
    } else if (/[:：]$/.test(text) && next && next.kind !== "heading") {
      leadIns.push({ line, isFlat: !isUnder(line, next) });
      continue;
    }
    const isOpening = index === 0 && kind === "plain" && next !== undefined;
    if (!/[\p{L}\p{N}]/u.test(text) || (isOpening && isPreamble(text))) continue;
    if (text.endsWith(":") && !isStatement(text)) continue;

    const section = headings.at(-1)?.text;
    const labels = [...headings, ...leadIns.map((leadIn) => leadIn.line)];
    for (const statement of text.length > maxFactLength ? sentencesOf(text) : [text]) {
      facts.push({
        type: "memory",
        text: labels.reduceRight(labelled, statement),
        ...(saidAt ? { saidAt } : {}),
        ...(section ? { context: section, metadata: { section } } : {}),
      });
    }
    // "Sister Mia" says who the bullets under it are about.
    if (kind === "bullet" && next && isUnder(line, next)) leadIns.push({ line, isFlat: false });
  }
  return facts;
}

function lineOf(entry: Entry): Line {
  const [tag = "", date] = dateTag.exec(entry.markdown) ?? [];
  const saidAt = timeOf(date);
  // What only looks like a date stays in the text.
  const markdown =
    saidAt || !/^\d/.test(date ?? "") ? entry.markdown.slice(tag.length) : entry.markdown;
  const text = markdown.length > maxMarkupLength ? markdown : plainText(markdown);
  return { ...entry, saidAt, text: text.replaceAll(/\s+/g, " ").trim() };
}

/** A label is left off only where it is known to add nothing: "Lives in Oslo" may be about a sister. */
function labelled(fact: string, { text }: Line): string {
  const label = text.replace(/[.:：]$/, "");
  const isIdle = !label || isPreamble(label) || (isTopic(label) && isStatement(fact));
  return isIdle ? fact : `${label}: ${fact}`;
}

/** People stress a fact by setting it in bold, which looks like a heading. */
function isFactSetAsHeading({ text, level = 0 }: Line, next: Line | undefined): boolean {
  if (isPreamble(text) || isTopic(text)) return false;
  const isEmpty = !next || (next.level !== undefined && next.level <= level);
  if (level < emphasisLevel) return isEmpty && isStatement(text);
  return isEmpty || (isStatement(text) && next.kind === "plain" && isStatement(next.text));
}

function leadsInto({ line: leadIn, isFlat }: LeadIn, line: Line, previous?: Line): boolean {
  if (!isFlat) return isUnder(leadIn, line);
  if (previous === leadIn || isUnder(leadIn, line)) return true;
  if (line.kind !== leadIn.kind || /[:：]$/.test(line.text)) return false;
  if (line.indent < leadIn.indent - 1) return false;
  // A blank line ends the items, unless there is one before each of them.
  if (line.followsGap && !previous?.followsGap) return false;
  return !(isUnfinished(leadIn.text) && isStatement(line.text));
}

/** A bullet is under another only if it is indented by more than a stray space. */
function isUnder(parent: Entry, entry: Entry): boolean {
  if (entry.kind === "heading") return false;
  return entry.indent > parent.indent + 1 || (parent.kind === "plain" && entry.kind === "bullet");
}
