import type { Memory, Outcome } from "../../../index.ts";
import { accent, bad, caution, good, type Line, type Span } from "../terminal/lines.ts";
import { entryLines } from "./entries.ts";
import { memoryLines } from "./memory.ts";
import { shortId } from "./words.ts";

const section = (heading: Span, lines: Line[]): Line[] =>
  lines.length > 0 ? [heading, ...lines] : [];

/** Empty if nothing came of the messages. */
export const outcomeLines = ({ saved, retired, erased, declined, failed }: Outcome): Line[] => [
  ...section(good("Saved"), memoryLines(saved)),
  ...section(caution("Retired"), memoryLines(retired.filter((memory) => !isIn(saved, memory)))),
  ...section(
    caution("Erased"),
    erased.map((id) => accent(shortId(id))),
  ),
  ...section(
    caution("Declined"),
    entryLines(
      declined.map(({ messageId, reason }) => ({ label: shortId(messageId), text: reason })),
    ),
  ),
  ...section(
    bad("Failed"),
    entryLines(
      failed.map(({ messageId, job, reason }) => ({
        label: shortId(messageId),
        text: reason,
        notes: `${job} job`,
      })),
    ),
  ),
];

const isIn = (memories: readonly Memory[], { id }: Memory): boolean =>
  memories.some((memory) => memory.id === id);
