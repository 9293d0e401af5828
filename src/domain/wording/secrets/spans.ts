/** Where a secret lies in a text: `start` is inside it and `end` is not. */
export type Span = readonly [start: number, end: number];

export const MASK = "[secret]";

/** What a pattern took for a secret, and enough of the text around it to be sure. */
export interface Suspect {
  readonly value: string;
  readonly groups: Readonly<Record<string, string | undefined>>;
  readonly isQuoted: boolean;
  /** Before the whole match, and after the value. */
  readonly before: string;
  readonly after: string;
}

const REACH = 48;

/**
 * Where the pattern's group `secret` lies, or else its whole match, for each suspect that `holds`.
 * The pattern needs the flags `d` and `g`.
 */
export function* spansOf(
  text: string,
  pattern: RegExp,
  holds: (suspect: Suspect) => boolean = () => true,
): Generator<Span> {
  for (const { index, indices, groups = {}, 0: whole } of text.matchAll(pattern)) {
    const [start, end] = indices?.groups?.secret ?? [index, index + whole.length];
    const value = text.slice(start, end);
    if (value.includes(MASK) || isPlaceholder(value)) continue;
    const isQuoted = /["'“`]/.test(text.charAt(start - 1));
    const before = text.slice(Math.max(0, index - REACH), index);
    const after = text.slice(end, end + REACH);
    if (holds({ value, groups, isQuoted, before, after })) yield [start, end];
  }
}

const isPlaceholder = (value: string): boolean =>
  /^(?:\$[{(]|(?:\$[A-Z_]+|<[^>]*>?|\{[^}]*\}*|%\w+%|\*+|x+|\.+|…)$)/.test(value);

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
