/** Pieces of patterns. Every repetition that can fail is bounded, which keeps searches linear. */

export const PASSWORD =
  "pass(?:word|wd|phrase|code)|passwort|passord|lösenord|wachtwoord|mot de passe|contraseña|senha|пароль|密码|パスワード";
export const KEY =
  "(?:api|access|secret|private|signing|encryption|master|account|licen[cs]e|auth|app|client)[ _-]?key";

const QUOTED = [
  /(?<=\\")[^"\\\n]{1,4096}(?=\\")/, // JSON inside a string
  /(?<=")(?:[^"\\\n]|\\.){1,4096}(?=")/,
  /(?<=')[^'\n]{1,4096}(?=')/,
  /(?<=`)[^`\n]{1,4096}(?=`)/,
  /(?<=“)[^”\n]{1,256}(?=”)/,
].map(({ source }) => source);

/** Runs to a space or to the next `&name=` or `;name=`, and leaves closing punctuation behind. */
const BARE = String.raw`(?:(?![&;,]\w{1,40}=)[^\s"'“\x60，。、]){0,8192}[^\s"'“\x60，。、.,;)}&\\]`;

/** A value, in the group `secret` and without its quotes. */
export const VALUE = String.raw`(?:\\?["'“\x60])?(?<secret>${QUOTED.join("|")}|${BARE})`;

export const rule = (source: string): RegExp => new RegExp(source, "dgi");

/** No word or number of any language: letters mixed with digits, symbols or inner capitals. */
export const isScrambled = (text: string): boolean =>
  /\p{L}/u.test(text) &&
  /[\d!@#$%^&*_+=].|\d|\p{Ll}\p{Lu}/u.test(text) &&
  !/:\/\/|^[~./]/.test(text);

export const looksLikeKey = (text: string): boolean =>
  text.length >= 8 && /\d/.test(text) && isScrambled(text);

export const namesAPassword = (name = ""): boolean => !/key|token|secret|credential/i.test(name);
