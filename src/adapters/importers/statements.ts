import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { sentencesOf } from "./sentences.ts";

/** Splits Markdown into plain statements, without its headings, rules or markup. */
export const statementsOf = (markdown: string): string[] =>
  // One that still ends in a colon led into no list, and is a heading.
  fromBlocks(Lexer.lex(markdown)).filter((statement) => !statement.endsWith(":"));

// Without extensions, the lexer makes no other tokens.
const isBuiltIn = (token: Token): token is MarkedToken => typeof token.type === "string";
const builtIn = (tokens: readonly Token[] = []) => tokens.filter(isBuiltIn);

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
      return fromLines(token.text.split("\n").filter((line) => !isHeading(line)));
    case "list":
      return token.items.flatMap(fromItem);
    case "blockquote":
      return fromBlocks(token.tokens);
    case "table":
      return token.rows.map((row) => fromRow(row, token.header));
    case "code":
      return token.text.trim() ? [token.text.trim()] : [];
    case "html":
      return fromLines(token.text.replaceAll(/<!--.*?-->|<[^<>]*>/gs, "").split("\n"));
    default:
      return [];
  }
}

/** A bullet is never a heading, however it is emphasised. */
const fromItem = ({ tokens }: Tokens.ListItem): string[] =>
  fromBlocks(
    builtIn(tokens).map((token, index) =>
      index === 0 && (token.type === "text" || token.type === "paragraph")
        ? { ...token, text: token.text.replace(emphasisedLine, "$2") }
        : token,
    ),
  );

const fromRow = (row: readonly Tokens.TableCell[], header: readonly Tokens.TableCell[]): string =>
  row
    .map((cell, column) => [plain(header[column]?.tokens), plain(cell.tokens)])
    .filter(([, value]) => value)
    .map((pair) => pair.filter(Boolean).join(": "))
    .join("; ");

const emphasisedLine = /^\s*(\*{1,3}|_{1,3})([^*_]+)\1\s*$/;
export const isHeading = (line: string) => /[^.!?。:]$/.test(emphasisedLine.exec(line)?.[2] ?? "");

/** Such as `[stated]`. */
const leadingTags = /^(\[[a-z][a-z_ -]*\]\s+)+/;
/** A line break ends a statement, unless the sentence plainly runs on. */
const statementBreak = /\n(?!\s*\p{Ll})/u;

const fromLines = (lines: readonly string[]): string[] =>
  plainText(lines.join("\n"))
    .split(statementBreak)
    .flatMap((line) => sentencesOf(line.replaceAll(/\s+/g, " ").trim().replace(leadingTags, "")));

/** One line or paragraph without its markup. */
export const plainText = (markdown: string): string => plain(Lexer.lexInline(markdown));

function plain(tokens: readonly Token[] | undefined): string {
  return builtIn(tokens)
    .map((token) => {
      if (token.type === "br") return "\n";
      if (token.type === "del") return "";
      if (token.type === "link" && token.raw.startsWith("[")) {
        return `${plain(token.tokens)} (${token.href})`;
      }
      if ("tokens" in token) return plain(token.tokens);
      return "text" in token ? token.text : "";
    })
    .join("");
}
