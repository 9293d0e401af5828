/** Reads the events that the archive is made of by their tags, so that messages cost it nothing. */
import type { StoredEvent } from "../../domain/codec.ts";
import { BODIES } from "../../domain/events.ts";
import type { Head } from "../../domain/head.ts";
import type { LogReader, Store } from "../../domain/ports/store.ts";
import { typeTag } from "../../domain/tags.ts";
import type { Stretch } from "../checkpoint.ts";

export const ARCHIVE_PAGE = { limit: 256, maxLength: 2 ** 19 } as const;
/** No question visits segments one by one, so larger ones would only be slower to merge and scrub. */
const MAX_SEGMENT_BYTES = 2 ** 20;

/** The links of a type from a newer Annals count too, as they do in the ledger. */
export const isArchived = (type: string): boolean =>
  type.startsWith("memory.") || !Object.hasOwn(BODIES, type);

const tagsIn = (head: Head | undefined): string[] =>
  Object.keys(head?.versions ?? {})
    .filter(isArchived)
    .map(typeTag);

const holdsTag = async (log: LogReader, stream: string, tag: string, { after, through }: Stretch) =>
  after < through && (await log.read(stream, { after, through, tag, limit: 1 })).length > 0;

export async function holdsArchived(
  log: LogReader,
  stream: string,
  head: Head,
  stretch: Stretch,
): Promise<boolean> {
  for (const tag of tagsIn(head)) if (await holdsTag(log, stream, tag, stretch)) return true;
  return false;
}

/** The newest end of a stretch: all that is archived of what follows `after`, newest first. */
export async function newestArchived(
  log: LogReader,
  stream: string,
  head: Head | undefined,
  { after, through }: Stretch,
): Promise<{ after: number; events: StoredEvent[] }> {
  const events: StoredEvent[] = [];
  for (const tag of tagsIn(head)) {
    const page = await log.read(stream, {
      after,
      through,
      tag,
      ...ARCHIVE_PAGE,
      newestFirst: true,
    });
    const before = (page.at(-1)?.seq ?? 0) - 1;
    if (await holdsTag(log, stream, tag, { after, through: before })) after = before;
    events.push(...page);
  }
  return {
    after,
    events: events.filter(({ seq }) => seq > after).toSorted((a, b) => b.seq - a.seq),
  };
}

/**
 * The store as the archive's segments see it: a page of its log holds only what is archived.
 * The methods that they call are named, because spreading leaves out those of a class.
 */
export function archivedPartOf(store: Store): Store {
  const { log, blobs } = store;
  return {
    ...store,
    blobs: {
      batchBytes: Math.min(blobs.batchBytes ?? Infinity, MAX_SEGMENT_BYTES),
      checkpoint: (stream, projection) => blobs.checkpoint(stream, projection),
      projections: (stream) => blobs.projections(stream),
      get: (stream, projection, name) => blobs.get(stream, projection, name),
      commit: (commit) => blobs.commit(commit),
      drop: (stream, projection) => blobs.drop(stream, projection),
    },
    log: {
      ...log,
      head: (stream) => log.head(stream),
      lookUp: (stream, wanted) => log.lookUp(stream, wanted),
      erasedAfter: (stream, seq) => log.erasedAfter(stream, seq),
      async read(stream, range) {
        const head = await log.head(stream);
        const stretch = { after: range.after ?? 0, through: range.through ?? head?.seq ?? 0 };
        const { after, events } = await newestArchived(log, stream, head, stretch);
        // A segment begins at its page's oldest event, so the page must reach as far as it covers.
        const isShort = events.length > 0 && events.at(-1)?.seq !== after + 1;
        return isShort ? [...events, ...(await log.lookUp(stream, { seqs: [after + 1] }))] : events;
      },
    },
  };
}
