/** For a text that may quote an address, however malformed. */
export const withoutPasswords = (text: string): string =>
  text.replaceAll(/(:\/+[^\s:/]*:)\S*@/g, "$1***@").replaceAll(/(password=)[^\s&']*/gi, "$1***");
