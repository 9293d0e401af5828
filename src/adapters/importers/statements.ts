import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { isStatement } from "./phrases.ts";
import { builtIn, plainText } from "./plain-text.ts";
import { sentencesOf } from "./sentences.ts";

/** Splits Markdown into plain statements, without its headings, rules or markup. */
export const statementsOf = (markdown: string): string[] =>
  // One that still ends in a colon led into no list, and is a heading.
  fromBlocks(Lexer.lex(markdown)).filter((statement) => !statement.endsWith(":"));

/** "> 5 years in Oslo" is no quotation. */
export const comparison = /^\s*>\s*(?:[=\p{Sc}]|\d(?!\d*[.)]\s))/u;
/** Only the tags of layout, well formed: "a<b and c>d" and "List<T>" are text. */
const htmlMarkup =
  /<!--.*?-->|<\/?(?:div|p|span|br|hr|ul|ol|li|h[1-6]|b|i|em|strong|details|summary|section|table|tr|td|th)(?:\s+[\w-]+=(?:"[^"<]*"|'[^'<]*'))*\s*\/?>/gs;
/** A year with a full stop after it is part of what the item says. */
const year = /^\s*\d{4,}[.)]/;

function fromBlocks(tokens: readonly Token[]): string[] {
  const statements: string[] = [];
  for (const token of builtIn(tokens)) {
    // "Allergies:" says nothing alone, and the items under it say too little without it.
    const leadIn =
      token.type === "list" && statements.at(-1)?.endsWith(":") ? `${statements.pop()} ` : "";
    for (const statement of fromBlock(token)) statements.push(leadIn + statement);
  }
  return statements;
}

function fromBlock(token: MarkedToken): string[] {
  switch (token.type) {
    case "paragraph":
    case "text":
      return fromLines(
        token.text
          .split("\n")
          .filter((line) => !isHeading(line) || isStatement(plainText(line.trim()))),
      );
    case "list":
      return token.items.flatMap(fromItem);
    case "blockquote":
      return comparison.test(token.raw) ? fromLines([token.raw]) : fromBlocks(token.tokens);
    case "def":
      return fromLines([token.raw]);
    case "table":
      return token.rows.map((row) => fromRow(row, token.header));
    case "code":
      return token.text.trim() ? [token.text.trim()] : [];
    case "html":
      return fromLines(token.text.replaceAll(htmlMarkup, "").split("\n"));
    default:
      return [];
  }
}

/** A bullet is never a heading, however it is emphasised. */
const fromItem = ({ raw, tokens }: Tokens.ListItem): string[] =>
  fromBlocks(
    builtIn(tokens).map((token, index) =>
      index === 0 && (token.type === "text" || token.type === "paragraph")
        ? {
            ...token,
            text: [year.exec(raw)?.[0], token.text.replace(emphasisedLine, plainText)]
              .join(" ")
              .trim(),
          }
        : token,
    ),
  );

const fromRow = (row: readonly Tokens.TableCell[], header: readonly Tokens.TableCell[]): string =>
  row
    .map((cell, column) => [plainText(header[column]?.text ?? ""), plainText(cell.text)])
    .filter(([, value]) => value)
    .map((pair) => pair.filter(Boolean).join(": "))
    .join("; ");

const emphasisedLine = /^\s*(\*{1,3}|_{1,3})([^*_]+)\1\s*$/;
export const isHeading = (line: string) =>
  /[^.!?。:]$/.test(emphasisedLine.exec(line)?.[2] ?? "") && plainText(line) !== line;

/** How a memory was come by. Other words in brackets, such as "[former]", are part of it. */
const leadingTags = /^(\[(?:user[_ -])?(?:stated|inferred|observed|confirmed|imported)\]\s+)+/;
/** A line break ends a statement, unless the sentence plainly runs on. */
const statementBreak = /\n(?!\s*\p{Ll})/u;

const fromLines = (lines: readonly string[]): string[] =>
  plainText(lines.join("\n"))
    .split(statementBreak)
    .flatMap((line) => sentencesOf(line.replaceAll(/\s+/g, " ").trim().replace(leadingTags, "")));
