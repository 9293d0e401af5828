/** Databases reject NUL and tokenizers reject lone surrogates, so neither is ever stored. */
export const cleanText = (text: string): string => text.replaceAll("\0", "").toWellFormed();

const utf8 = new TextEncoder();

export const byteLength = (text: string): number => utf8.encode(text).length;

/** Its start and an ellipsis, if it is longer than `maxLength`. */
export const truncated = (text: string, maxLength: number): string =>
  text.length > maxLength ? `${text.slice(0, maxLength).toWellFormed()}…` : text;

/** One code unit, as JSON would escape it. */
export const unicodeEscape = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Someone's text, made short and safe to put in an error message. */
export const quoted = (text: string, maxLength = 80): string =>
  JSON.stringify(truncated(text, maxLength));

/** Orders by code unit, which is the same in every locale. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** A long message tends to say what it wants at its start or its end, around whatever it pastes. */
export const withoutMiddle = (text: string, maxLength: number): string =>
  text.length > maxLength
    ? `${text.slice(0, maxLength / 2)}\n${text.slice(-maxLength / 2)}`.toWellFormed()
    : text;
