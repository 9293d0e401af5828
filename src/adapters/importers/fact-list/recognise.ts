/** A list has no signature, so it is known by what it is not. */

const extension = /\.([a-z][a-z\d]{0,8})(?: \(\d+\))?$/i;
const textExtensions = new Set(["txt", "text", "md", "markdown"]);

const control = /[^\P{Cc}\t\n\v\f\r\u0085]/u;
const markup = /^\s*(<(?!!--)[a-z!?]|%PDF|%!PS)|<(!doctype|html|body)\b/i;
/** A list may open with a date or a checkbox, as in "[2025-03-01] Likes tea". */
const json = /^\s*(\{|\[(?![\w /.:-]*\][ \t.:–—-]+[^\s[{]))/;
const jsonLine = /"\s*:\s*(["[{\d-]|true|false|null)|^[\s[\]{},]+$/;

const annalsMarkdown = /^# Memory of .*\s+Exported \d{4}-/;

export function mayBeList(name: string, opening: string): boolean {
  const kind = extension.exec(name)?.[1]?.toLowerCase();
  const isText = kind ? textExtensions.has(kind) : /\S/.test(opening) && !control.test(opening);
  return isText && !markup.test(opening) && !json.test(opening);
}

/** Why a text that opens like a list is none, as the rest of a sentence about its file. */
export function obstacleIn(text: string): string | undefined {
  const stray = text.search(control);
  if (stray >= 0) {
    const line = text.slice(0, stray).split("\n").length;
    return `has binary data or a control character at line ${line}. Save it as plain text.`;
  }
  if (annalsMarkdown.test(text)) {
    return "is an Annals export for reading, which lists retired memories too. Export as JSON Lines and import that.";
  }
  const lines = text.split(/[\r\n]+/).filter((line) => /\S/.test(line) && !line.startsWith("```"));
  if (lines.filter((line) => jsonLine.test(line)).length * 2 > lines.length) {
    return "looks like a piece of JSON. Import the whole file, as it was exported.";
  }
  if (/^[!-~]+$/.test(text.trim())) return "holds a single word, and no list of facts.";
  return undefined;
}
