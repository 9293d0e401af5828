/**
 * Text that was never meant as Markdown often parses as some: "2*5 mg and 3*10 mg". A stray asterisk
 * does less harm than a changed dose, so marks go only where they can be nothing else.
 */
import { Lexer, type MarkedToken, type Token } from "marked";

// Without extensions, the lexer makes no other tokens.
const isBuiltIn = (token: Token): token is MarkedToken => typeof token.type === "string";
export const builtIn = (tokens: readonly Token[] = []) => tokens.filter(isBuiltIn);

/** One line or paragraph without its markup. */
export const plainText = (markdown: string): string => plain(Lexer.lexInline(markdown));

const unspaced = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}、。，：`;
const wordStart = new RegExp(String.raw`(?:^|[\s("“‘«–—${unspaced}])$`, "u");
const wordEnd = new RegExp(
  String.raw`^(?:$|[\s–—${unspaced}]|['’]s|[.,;:!?)"”’»](?![\p{L}\p{N}]))`,
  "u",
);
/** Not the middle of "*.log and build/*". */
const phrase = /^[^\s.,/\\)=](?:.*[^\s/\\(=])?$/su;
/** Not `__init__`, `__FILE__` or `_id and class_`. */
const capitalised = /^\p{Lu}\p{Ll}/u;
const address = /^(?:https?:\/\/|mailto:|www\.)/i;

function plain(nested: readonly Token[] | undefined): string {
  const tokens = builtIn(nested);
  return tokens
    .map((token, index) => {
      const before = tokens[index - 1]?.raw.slice(-1) ?? "";
      const after = tokens[index + 1]?.raw.slice(0, 2) ?? "";
      return unmarked(token, wordStart.test(before) && wordEnd.test(after)) ?? token.raw;
    })
    .join("");
}

function unmarked(token: MarkedToken, isWholeWords: boolean): string | undefined {
  switch (token.type) {
    case "br":
      return `${token.raw.trim()}\n`;
    case "em":
    case "strong": {
      const content = token.raw.startsWith("_") ? capitalised : phrase;
      return isWholeWords && content.test(token.text) ? plain(token.tokens) : undefined;
    }
    case "codespan":
      return isWholeWords ? token.text : undefined;
    case "del":
      return isWholeWords && token.raw.startsWith("~~") ? "" : undefined;
    case "link":
    case "image":
      return /^!?\[/.test(token.raw) && address.test(token.href)
        ? `${plain(token.tokens)} (${token.href})`
        : undefined;
    default:
      return undefined;
  }
}
