/** Control characters (and so every ANSI sequence), line separators and bidi controls. */
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

const spelledOut = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Text that can do nothing to a terminal, and stays on its line. */
export const escapeLine = (text: string): string =>
  text.replaceAll(UNSAFE, (character) => (character === "\n" ? "\\n" : spelledOut(character)));

/** The same, keeping line breaks and tabs. Applied to JSON, it leaves the value unchanged. */
export const escapeLines = (text: string): string =>
  text.replaceAll(UNSAFE, (character) =>
    character === "\n" || character === "\t" ? character : spelledOut(character),
  );
