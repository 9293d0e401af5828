/**
 * Tells what people say as themselves from what they only hand over. When in doubt, text is dropped:
 * a missed fact can be said again, but a pasted line must never teach or erase anything.
 * Every pattern is bounded or anchored, so the work is linear in the message.
 */
import { anyOf } from "./word-lists.ts";

const EDITS =
  anyOf(`translat(?:e|ion) re-?write re-?phrase reword paraphrase proof-?read summari[sz]e
  edit polish shorten improve critique classify transcribe continue analy[sz]e fix correct review
  check convert format simplify expand grade rate repeat complete reply respond say tl;?dr`);
const MATERIALS =
  anyOf(`e-?mail letter message text essay cv r[eé]sum[eé] bio draft paragraph passage
  sentence article post review story poem lyrics transcript notes? speech caption excerpt quote
  comment tweet document entry dialogue statement prompt description profile intro reply chat log
  question problem riddle exercise example line summary`);

/** Words that, before a colon or a break, announce somebody's text. */
const HANDOVER = new RegExp(
  [
    `(?:^\\W{0,3}|\\b(?:please|pls|you|and|to|me|now) |, )${EDITS}\\b`,
    `\\b(?:this|these|following|here'?s|here is|below is|attached is)\\b.{0,40}\\b${MATERIALS}s?\\b`,
    `^(?:my |the |an? )?(?:\\w+ )?${MATERIALS}(?: \\d+| from .{1,30})?\\W*$`,
    `\\b(?:make|turn|put|read|is|does|about|of|with|at) (?:this|these|the following)\\b(?! in mind)`,
    `\\b(?:wrote|writes|sent(?: me| us)?(?: this)?|says?|said|reads|posted|texted(?: me)?|replied|(?:have|got) so far)\\W*$`,
  ].join("|"),
  "i",
);
const POINTS_AT_TEXT = new RegExp(`\\b(?:this|these|following|below|above|${MATERIALS})\\b`, "i");
const ASKS_FOR_EDIT = new RegExp(
  `^(?:please |(?:can|could|would) you (?:please )?)?${EDITS}\\b`,
  "i",
);
const POINTS_BACK = /\b(?:the above|(?:text|paragraph|message|e-?mail) above)\b/i;
/** "Remember this:" and "Correction:" announce the user's own words. */
const SPEAKS_TO_MEMORY =
  /\b(?:remember|forget|memori[sz]e|in mind|about (?:me|myself)|correct myself|from now on|always|(?:save|note) this)\b|^note\W*$/i;

/** A colon that ends a line announces material, unless its words say that the user goes on. */
const INTRODUCES_SELF =
  /\b(?:context|background|situation|updates?|news|fyi|preferences|constraints|goals|facts|things|details|correction)\b|\b(?:i|we)(?:['’](?:m|re)| am| are| (?:have|own|like|love|hate|use|take|speak|eat))\W*$|^(?:my|our) /i;

const OPENS_LETTER =
  /^(?:(?:from|to|subject|cc):\s|-+ ?(?:forwarded|original) message|on .{5,80} wrote:$|to whom it may|dear (?!claude|assistant|chatgpt)\w|(?:curriculum vitae|r[eé]sum[eé]|(?:work|professional) (?:experience|summary))\W*$)/i;
const GREETS = /^(?:hi|hello|hey|good (?:morning|afternoon|evening)) [\w .]{1,30}[,!]$/i;
const SIGNS_OFF =
  /^(?:(?:best|kind|warm) (?:regards|wishes)|regards|best|(?:yours )?sincerely|yours \w+|cheers|(?:many )?thanks|thank you|love),?$/i;
const SPEAKER =
  /^(?:\[[^\]]{1,30}\] ?)?(\p{Lu}[\p{L}.]{0,15}(?: [\p{Lu}\d][\p{L}.]{0,15})?)(?: [([][^)\]]{1,20}[)\]])?: +\S/u;
const NOT_A_SPEAKER =
  /^(?:note|also|ps|p\.s\.|fyi|btw|edit|update|correction|context|background|remember)$/i;

const FENCE = /^(?:`{3,}|~{3,}|"{3}|'{3})/;
const INDENTED = /^(?: {4}|\t)(?![ \t]{0,8}(?:[-*•]|\d{1,2}[.)]) )/;
const MACHINE_OUTPUT = [
  /^(?:[$%❯] |#!|#include|\/\/|\/\*|-- |@\w+\(|PS [A-Z]:|\w+@[\w.-]+:|[{}\]]|\[["{[]|"[^"]{1,80}": |<\/?[a-z!?])/,
  /^\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d|^\[?(?:INFO|WARN(?:ING)?|ERROR|DEBUG|FATAL|TRACE)\b/,
  /^(?:at \S+ \(|at \S+:\d|File "|Traceback |Caused by:|(?:Uncaught )?[\w.]*(?:Error|Exception):|(?:error|fatal|warning):)/,
  /^(?:sudo|npm|npx|pip3?|git|curl|docker|kubectl|cd|ssh|const|var|def|import|SELECT|INSERT) [^ ]+(?: (?!is |are |and |keeps )|$)/,
  /^[\w.[\]]{1,60} ?[+:]?= ?\S|^[\w.]{1,60}\(.*\)$/,
];
const SETS_VARIABLE = /^(?:\$ )?(?:export |set )?[A-Z][A-Z\d_]*=(?:"[^"]*"|'[^']*'|\S*)/;
/** Enough of a line to tell what it is. */
const SAMPLE = 300;

const TAG = /<(\/?)([a-z][\w:-]{0,40})(?:\s[^<>]{0,300})?>/gi;
const INJECTED = /memor|context|system|recall|document|instruction|tool|profile/i;
const QUOTATION =
  /"[^"]{0,4000}"|“[^“”]{0,4000}”|„[^„“”]{0,4000}[“”]|«[^«»]{0,4000}»|`[^`\n]{0,400}`|(?<![\p{L}\p{N}])['‘](?=\p{L})(?:[^'‘’\n]|(?<=\p{L})['’](?=\p{L})){1,600}['’](?![\p{L}\p{N}])/gu;
const UNCLOSED_QUOTATION = /(?<!\S)["“«„]\S[^]*/;
const LONGEST_TITLE_WORDS = 9;

/** What the user typed as themselves: pieces of `content`, joined by newlines. */
export function ownWords(content: string): string {
  const prose = withoutTaggedBlocks(content)
    .replace(/```[^`\n]{1,2000}```/g, `\n${REMOVED}\n`)
    .replace(/(?<=[^\s`])[ \t]?(?=```)/g, "\n");
  const lines = withoutPasted(withoutTranscript(withoutCode(prose.split(/\r\n?|\n/))));
  return lines
    .join("\n")
    .replace(QUOTATION, (quotation) => (isTitle(quotation) ? quotation : "\n"))
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => /[\p{L}\p{N}]/u.test(line))
    .join("\n");
}

/** The text with every inline quotation blanked, and all else where it was. */
export function unquoted(text: string): string {
  const blank = (quotation: string) => " ".repeat(quotation.length);
  return text.replace(QUOTATION, blank).replace(UNCLOSED_QUOTATION, blank);
}

const isTitle = (quotation: string) =>
  !quotation.includes("\n") && quotation.split(" ").length <= LONGEST_TITLE_WORDS;

/** Stands for a block that was removed. It tells a handover that its material has ended. */
const REMOVED = ">";

function withoutTaggedBlocks(content: string): string {
  const lastClose = new Map<string, number>();
  for (const tag of content.matchAll(TAG))
    if (tag[1]) lastClose.set(tag[2]!.toLowerCase(), tag.index);

  const kept: string[] = [];
  let from = 0;
  for (const tag of content.matchAll(TAG)) {
    if (tag[1] || tag.index < from) continue;
    const name = tag[2]!.toLowerCase();
    // The last closing tag, not the first: the block's own text may hold one.
    const close = lastClose.get(name) ?? -1;
    if (close < tag.index && !INJECTED.test(name)) continue;
    kept.push(content.slice(from, tag.index));
    from = close < tag.index ? content.length : content.indexOf(">", close) + 1;
  }
  return [...kept, content.slice(from)].join(`\n${REMOVED}\n`);
}

function withoutCode(lines: readonly string[]): string[] {
  let fence: string | undefined;
  return lines.map((raw) => {
    const line = raw.trim();
    if (fence) {
      if (line.startsWith(fence) || line.endsWith(fence)) fence = undefined;
      return REMOVED;
    }
    if (!line) return line;
    const opener = FENCE.exec(line)?.[0];
    if (opener && !line.includes(opener, opener.length)) fence = opener;
    if (opener || line.startsWith(">") || INDENTED.test(raw)) return REMOVED;
    const rest = line.replace(SETS_VARIABLE, "").trim();
    return !rest || isMachineOutput(rest) ? REMOVED : rest;
  });
}

function isMachineOutput(line: string): boolean {
  const sample = line.slice(0, SAMPLE);
  const symbols = sample.match(/[{}[\]<>=;|\\_]/g)?.length ?? 0;
  const isDense = symbols > 4 && symbols * 10 > sample.length;
  return (
    isDense ||
    line.endsWith("{") ||
    line.endsWith(");") ||
    MACHINE_OUTPUT.some((shape) => shape.test(sample))
  );
}

/** Drops everything from the first speaker label to the last, if there are several. */
function withoutTranscript(lines: string[]): string[] {
  const isLabelled = (line: string) => {
    const label = SPEAKER.exec(line)?.[1];
    return label !== undefined && !NOT_A_SPEAKER.test(label);
  };
  const [first, last] = [lines.findIndex(isLabelled), lines.findLastIndex(isLabelled)];
  return first === last ? lines : lines.fill(REMOVED, first, last + 1);
}

function withoutPasted(lines: readonly string[]): string[] {
  const signOff = lines.findLastIndex((line, i) => SIGNS_OFF.test(line) && Boolean(lines[i + 1]));
  const last = lines.findLastIndex(Boolean);
  const kept: string[] = [];
  for (let i = 0; i <= last; i++) {
    const line = lines[i]!;
    if (line.length < 3) {
      kept.push(line);
    } else if (OPENS_LETTER.test(line) || (i < signOff && GREETS.test(line))) {
      // A signature runs to the next blank line. Without one, nothing says where the letter ends.
      i = i < signOff ? lines.indexOf("", signOff) : -1;
      if (i < 0) break;
    } else if (i === last && kept.length > 0 && refersToWhatCameBefore(line, lines)) {
      return [line];
    } else {
      const end = handoverEnd(line, i < last);
      kept.push(line.slice(0, end));
      if (end === undefined) continue;
      const material = line.slice(end).trim() || lines[i + 1] || lines[i + 2] || "";
      if (!/^["“«>]/.test(material)) break;
    }
  }
  return kept;
}

const refersToWhatCameBefore = (line: string, lines: readonly string[]) =>
  line.length < SAMPLE &&
  !lines.includes(REMOVED) &&
  (POINTS_BACK.test(line) || (ASKS_FOR_EDIT.test(line) && /\b(?:this|that|it)\b/i.test(line)));

/** Where the user stops speaking in a line that announces somebody's text. */
function handoverEnd(line: string, hasMoreLines: boolean): number | undefined {
  let start = 0;
  for (const stop of line.matchAll(/:(?=\s|$|["“])|[.?!](?=\s|$)|(?<![:.?!])$/g)) {
    const end = stop.index + stop[0].length;
    const lead = line.slice(Math.max(start, end - SAMPLE), stop.index).trim();
    start = end;
    if (lead.length < 2 || SPEAKS_TO_MEMORY.test(lead)) continue;
    const endsLine = end === line.length && hasMoreLines;
    const announces =
      stop[0] === ":"
        ? HANDOVER.test(lead) || (endsLine && !INTRODUCES_SELF.test(lead))
        : endsLine
          ? POINTS_AT_TEXT.test(lead) && HANDOVER.test(lead)
          : (ASKS_FOR_EDIT.test(lead) && /\b(?:this|following)\b/i.test(lead)) ||
            /\bthis mean$/i.test(lead);
    if (announces) return end;
  }
  return undefined;
}
