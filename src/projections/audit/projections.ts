import type { Flaw } from "../../domain/chain-check.ts";
import type { Store } from "../../domain/ports/store.ts";
import type { Event } from "../../domain/events.ts";
import { ARCHIVE } from "../archive/index.ts";
import { archiveFormat, buildArchiveSegment } from "../archive/segment.ts";
import type { Stretch } from "../checkpoint.ts";
import { LEXICAL } from "../lexical/index.ts";
import { buildLexicalSegment, lexicalFormat } from "../lexical/segment.ts";
import { LogView } from "../log-view.ts";
import { RECORDS } from "../records/lazy.ts";
import { checksumOf } from "../segments/container.ts";
import { SegmentSet } from "../segments/segment-set.ts";
import { type Segment, type SegmentFormat, tallyOf } from "../segments/segment.ts";
import { TABLES, Tables } from "../tables.ts";
import { VECTORS_PREFIX } from "../vector/encoder.ts";
import { passageRows, vectorFormat } from "../vector/segment.ts";

export interface ProjectionAudit {
  readonly flaws: Flaw[];
  /** Projections that were changing or behind, and could not be compared. */
  readonly unchecked: string[];
}

type Pages = AsyncIterable<Event[]>;
/** Where it first differs from a replay, or that it cannot be told. */
type Comparison = Stretch | "same" | "unchecked";

/** Compares each of a stream's projections with a fresh replay of the log. It calls no model. */
export async function auditProjections(
  store: Store,
  stream: string,
  breathe: () => Promise<void>,
): Promise<ProjectionAudit> {
  const compare = async <S extends Segment>(
    name: string,
    format: SegmentFormat<S>,
    isReplayOf: (segment: S, pages: Pages, part: Stretch) => Promise<boolean>,
  ): Promise<Comparison> => {
    const set = new SegmentSet(store, stream, name, format);
    const checkpoint = await set.checkpoint();
    if (checkpoint.isForeign) return { after: 0, through: checkpoint.head.seq };
    if (checkpoint.needsScrub) return "unchecked";
    const view = await LogView.open(store.log, stream);
    for (const part of checkpoint.parts) {
      const segment = await set.load(part);
      if (!segment) return set.soundParts(checkpoint).includes(part) ? "unchecked" : part;
      const { messages, memories } = tallyOf(segment);
      if (messages !== part.messages || memories !== part.memories) return part;
      if (!(await isReplayOf(segment, view.scan(part), part))) return part;
    }
    return "same";
  };

  const compareBytes = <S extends Segment>(
    name: string,
    format: SegmentFormat<S>,
    build: (events: Event[]) => S,
  ) =>
    compare(name, format, async (segment, pages) => {
      const replayed = [];
      for await (const events of pages) {
        replayed.push(build(events));
        await breathe();
      }
      const fingerprint = (of: S) => checksumOf(format.encode(of));
      return fingerprint(segment) === fingerprint(format.merge(replayed, new Set()));
    });

  // A model need not give the same vector twice, so only which passages have one is compared.
  const compareVectors = (name: string) =>
    compare(name, vectorFormat, async ({ seqs }, pages, { after, through }) => {
      const expected: number[] = [];
      for await (const events of pages)
        for (const { seq } of passageRows(events)) expected.push(seq);
      const stored = (await store.vectors?.seqs(stream, name, after, through)) ?? expected;
      return [seqs, stored].every((held) => held.join() === expected.join());
    });

  const compareAny = async (name: string): Promise<Comparison> => {
    if (name === LEXICAL) return compareBytes(name, lexicalFormat, buildLexicalSegment);
    if (name === ARCHIVE) return compareBytes(name, archiveFormat, buildArchiveSegment);
    if (name === TABLES) return new Tables(store, stream).compare(breathe);
    if (name === RECORDS)
      return (await import("../records/audit.ts")).compareRecords(store, stream);
    return name.startsWith(VECTORS_PREFIX) ? compareVectors(name) : "same";
  };
  const lastErasure = async () => (await store.log.head(stream))?.erasure;

  const audit: ProjectionAudit = { flaws: [], unchecked: [] };
  for (const name of await store.blobs.projections(stream)) {
    const erasure = await lastErasure();
    let result = await compareAny(name);
    // An erasure on the way makes a sound projection differ from the log.
    if (result !== "same" && erasure !== (await lastErasure())) result = "unchecked";

    if (result === "unchecked") audit.unchecked.push(name);
    else if (result !== "same") {
      const message = `The ${name} projection differs from a replay of events ${result.after + 1} to ${result.through}. A rebuild mends it.`;
      audit.flaws.push({ code: "projection_altered", message });
    }
  }
  return audit;
}
