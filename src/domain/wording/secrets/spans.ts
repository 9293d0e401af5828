/** Where a secret lies in a text: `start` is inside it and `end` is not. */
export type Span = readonly [start: number, end: number];

export const MASK = "[secret]";

/**
 * Where the pattern's group `secret` lies, or else its whole match, for each match that `holds`.
 * The pattern needs the flags `d` and `g`.
 */
export function* spansOf(
  text: string,
  pattern: RegExp,
  holds: (secret: string, match: RegExpExecArray) => boolean = () => true,
): Generator<Span> {
  for (const match of text.matchAll(pattern)) {
    const [start, end] = match.indices?.groups?.secret ?? [
      match.index,
      match.index + match[0].length,
    ];
    const secret = text.slice(start, end);
    if (!secret.startsWith(MASK) && holds(secret, match)) yield [start, end];
  }
}

/** Spans that overlap become one mask. */
export function masked(text: string, spans: readonly Span[]): string {
  let written = "";
  let copied = 0;
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    if (start >= copied) written += text.slice(copied, start) + MASK;
    copied = Math.max(copied, end);
  }
  return written + text.slice(copied);
}
