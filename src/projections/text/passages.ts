import { UNSPACED } from "./words.ts";

/** Well inside a small model's window, and short enough that one sentence still shows in a vector. */
const PASSAGE_TOKENS = 128;

/** A word, a character of an unspaced script or a sign, with the white space after it. */
const PIECES = new RegExp(
  String.raw`(?:(?:(?![${UNSPACED}])[\p{L}\p{M}]){1,24}|\p{N}{1,3}|\S)(\s*)`,
  "gu",
);
const ASCII_WORD = /^[a-z]+\s*$/i;
const FULL_STOP = /^(?:[.!?…]\s|[。！？])/;

/** Roughly what a WordPiece tokenizer makes of a piece: it knows English best. */
const tokensIn = (piece: string, length: number): number =>
  ASCII_WORD.test(piece) ? Math.ceil(length / 8) : Math.ceil(length / 2);

/** Cuts a text into passages that hold all of it, at the end of a sentence where one is near. */
export function passagesOf(text: string): string[] {
  if (text.length <= PASSAGE_TOKENS) return [text];
  const passages: string[] = [];
  let start = 0;
  let tokens = 0;
  let pause = { index: 0, tokens: 0 };
  for (const { 0: piece, 1: space = "", index } of text.matchAll(PIECES)) {
    if (tokens >= PASSAGE_TOKENS) {
      const cut = pause.tokens >= PASSAGE_TOKENS / 3 ? pause : { index, tokens };
      passages.push(text.slice(start, cut.index));
      start = cut.index;
      tokens -= cut.tokens;
      pause = { index: start, tokens: 0 };
    }
    tokens += tokensIn(piece, piece.length - space.length);
    if (FULL_STOP.test(piece) || space.includes("\n"))
      pause = { index: index + piece.length, tokens };
  }
  return [...passages, text.slice(start)];
}
