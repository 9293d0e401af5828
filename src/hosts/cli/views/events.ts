import type { LogEvent } from "../../../index.ts";
import { accent, dim, type Line } from "../terminal/lines.ts";
import { excerpt, notes, shortId } from "./words.ts";

/** The fields of a body that say most about it, best first. */
const TELLING = ["text", "content", "reason", "title", "app", "conversation"];

function gistOf({ body, digest, space, links = [], targets, job, outcome }: LogEvent): string {
  const fields: Record<string, unknown> = { ...body };
  const words = TELLING.map((name) => fields[name]).find((value) => typeof value === "string");
  return notes(
    space,
    words !== undefined && excerpt(words, 80),
    digest !== undefined && body === null && "(forgotten)",
    ...links.map(({ kind, older }) => `${kind} of ${shortId(older)}`),
    targets?.map(shortId).join(", "),
    job,
    outcome,
  );
}

/** Its columns have fixed widths, so that events which are printed one by one still line up. */
export const eventLine = (event: LogEvent): Line => [
  accent(String(event.seq).padStart(6)),
  dim(`  ${event.at}  ${shortId(event.id)}  `),
  `${event.type.padEnd(23)}  ${gistOf(event)}`.trimEnd(),
];
