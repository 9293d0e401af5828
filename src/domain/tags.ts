/** Tags are what a store indexes events by. They come from the envelope alone. */
import type { Envelope } from "./events.ts";
import { unique } from "./values.ts";

export const typeTag = (type: string): string => `type:${type}`;

export const childrenTag = (parent: string): string => `in:${parent}`;

export function tagsOf(envelope: Envelope): string[] {
  const { id, type, key, parent, alias, from = [], links = [], targets = [] } = envelope;
  // Messages are most of a log, and are only ever looked up by key, id or conversation.
  if (type === "message.observed" && key && parent) {
    return [key, childrenTag(parent), ...(alias ? [alias] : [])];
  }
  if (type === "job.finished" && key) return [key, ...from];
  if ((type === "record.written" || type === "operation.recorded") && key && alias)
    return [key, alias];
  return unique([
    id,
    typeTag(type),
    ...(key ? [key] : []),
    ...(parent ? [childrenTag(parent)] : []),
    ...(envelope.fingerprint ? [envelope.fingerprint] : []),
    ...from,
    ...targets,
    ...links.flatMap(({ newer, older }) => [newer, older]),
  ]);
}
