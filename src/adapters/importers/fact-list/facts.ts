import type { ImportedMemory } from "../../../domain/ports/importer.ts";
import { timeOf } from "../json/values.ts";
import { sentencesOf } from "../sentences.ts";
import { plainText } from "../statements.ts";
import { type Entry, entriesOf } from "./lines.ts";

/** Asked to list their memories, assistants write "[2025-03-01] - Likes tea" or "[unknown] - …". */
const dateTag = /^\[(\d{4}-\d\d-\d\d[^\]]*|unknown|no date|date unknown)\][\s.:–—-]*/i;
/** Longer than this, a line is a paragraph of prose and holds several facts. */
const maxFactLength = 500;
/** The Markdown lexer slows down, and may overflow the stack, on a very long line. */
const maxMarkupLength = 4000;

/** A memory for each bullet or line. Its heading labels it, and a lead-in stays with it. */
export function factsIn(list: string): ImportedMemory[] {
  const facts: ImportedMemory[] = [];
  let section = "";
  let leadIns: (Entry & { text: string })[] = [];

  const entries = entriesOf(list);
  for (const [index, entry] of entries.entries()) {
    const [tag = "", date] = dateTag.exec(entry.markdown) ?? [];
    const saidAt = timeOf(date);
    // What only looks like a date stays in the text.
    const text = textIn(
      saidAt || !/^\d/.test(date ?? "") ? entry.markdown.slice(tag.length) : entry.markdown,
    );
    leadIns = leadIns.filter((leadIn) => isUnder(leadIn, entry));

    const next = entries[index + 1];
    const hasItems = next !== undefined && isUnder(entry, next);
    if (entry.kind === "heading") section = text;
    else if (text.endsWith(":") && hasItems) leadIns.push({ ...entry, text });
    else if (text.endsWith(":")) section = text.slice(0, -1);
    else if (/[\p{L}\p{N}]/u.test(text)) {
      for (const statement of text.length > maxFactLength ? sentencesOf(text) : [text]) {
        facts.push({
          type: "memory",
          text: [...leadIns.map((leadIn) => leadIn.text), statement].join(" "),
          ...(saidAt ? { saidAt } : {}),
          ...(section ? { context: section, metadata: { section } } : {}),
        });
      }
      // "Sister Mia" says who the bullets under it are about.
      if (hasItems && entry.kind === "bullet") {
        leadIns.push({ ...entry, text: `${text.replace(/\.$/, "")}:` });
      }
    }
  }
  return facts;
}

const textIn = (markdown: string) =>
  (markdown.length > maxMarkupLength ? markdown : plainText(markdown))
    .replaceAll(/\s+/g, " ")
    .trim();

/** A bullet is under another only if it is indented by more than a stray space. */
function isUnder(parent: Entry, entry: Entry): boolean {
  if (entry.kind === "heading") return false;
  return entry.indent > parent.indent + 1 || (parent.kind === "plain" && entry.kind === "bullet");
}
