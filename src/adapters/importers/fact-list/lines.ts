import { withoutFrontMatter } from "../front-matter.ts";
import { comparison, isHeading, statementsOf } from "../statements.ts";

/** A line of a list, with any lines that it wraps onto, and without its bullet or number. */
export interface Entry {
  readonly kind: "heading" | "bullet" | "plain";
  readonly indent: number;
  readonly markdown: string;
  readonly followsGap: boolean;
  /** Of a heading. One of a higher level is under it. */
  readonly level?: number;
}

/** The level of a bold line, which is under any heading made with `#`. */
export const emphasisLevel = 7;

/** One marker only: in "- 17. May is a holiday", the number is part of the fact. */
const bullet =
  /^(?:[-*+–—]\s+|[•◦▪▫‣⁃●○■·・]\s*|\(?\d{1,3}[.)]\s+|(?=\[[ xX]\]\s))(?:\[[ xX]\]\s+)?/;
const heading = /^#{1,6}(?:\s+|$)/;
const underline = /^\s*(?:={3,}|-{3,})\s*$/;
const divider = /^(?:```|~~~)[\w-]*$|^[^\p{L}\p{N}\p{So}]*$/u;
const tableRule = /^(?=.*\|)(?=.*-)[\s|:-]+$/;
/** Editors wrap later than this, so a shorter line was ended on purpose. */
const minWrappedLength = 60;

/**
 * Goes line by line, not by a Markdown parser's blocks: pasted text has bullets that Markdown lacks,
 * and lines that it would run together or take for code.
 */
export function entriesOf(text: string): Entry[] {
  const lines = withoutFrontMatter(text.replaceAll(/\r\n?|[\v\f\u0085\u2028\u2029]/g, "\n"))
    .replaceAll(/<!--(?:(?!<!--).)*?-->|[\u200B\uFEFF]/gs, "")
    .split("\n")
    .map((line) => (comparison.test(line) ? line : line.replace(/^\s*(?:>\s)+/, "")));
  const entries: Entry[] = [];
  let open: Entry | undefined;

  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    const content = line.trim();
    const indent = line.replaceAll("\t", "    ").search(/\S/);
    const next = lines[at + 1] ?? "";
    const followsGap = divider.test(lines[at - 1]?.trim() ?? "");
    const previous = open;
    open = undefined;

    if (content.includes("|") && tableRule.test(next)) {
      let end = at + 2;
      while (lines[end]?.includes("|")) end++;
      const table = lines.slice(at, end).map((row) => row.trim());
      for (const markdown of statementsOf(table.join("\n"))) {
        entries.push({ kind: "bullet", indent, markdown, followsGap });
      }
      at = end - 1;
    } else if (divider.test(content)) {
      continue;
    } else if (bullet.test(content)) {
      open = { kind: "bullet", indent, followsGap, markdown: content.replace(bullet, "") };
    } else if (
      heading.test(content) ||
      isHeading(content) ||
      (!previous && isTitle(content, next))
    ) {
      const markdown = content.replace(heading, "").replace(/\s#+$/, "");
      entries.push({
        kind: "heading",
        indent,
        markdown,
        followsGap,
        level: levelOf(content, next),
      });
    } else if (previous && continues(previous, content, indent)) {
      entries.pop();
      open = { ...previous, markdown: `${previous.markdown} ${content}` };
    } else {
      open = { kind: "plain", indent, followsGap, markdown: content };
    }
    if (open) entries.push(open);
  }
  return entries;
}

function levelOf(content: string, next: string): number {
  if (heading.test(content)) return content.search(/[^#]|$/);
  if (!isHeading(content)) return next.includes("=") ? 1 : 2;
  return /^(?:\*\*|__)/.test(content) ? emphasisLevel : emphasisLevel + 1;
}

/** A rule under a sentence only separates it from the next. */
const isTitle = (content: string, next: string) =>
  underline.test(next) && !/[.!?。]$/.test(content);

function continues({ kind, indent, markdown }: Entry, content: string, ownIndent: number): boolean {
  if (markdown.endsWith(":")) return false;
  if (kind === "bullet" && ownIndent > indent) return true;
  const isUnfinished = markdown.length >= minWrappedLength && !/[.!?。]$/.test(markdown);
  return isUnfinished && /^\p{Lu}/u.test(markdown) && /^\p{Ll}/u.test(content);
}
