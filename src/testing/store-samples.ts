/** Made-up appends and commits. A store knows no rules, so they need not be real events. */
import type { StoredEvent } from "../domain/codec.ts";
import { emptyHead } from "../domain/head.ts";
import {
  type Append,
  type Graft,
  type ProjectionCommit,
  stagingStream,
} from "../domain/ports/store.ts";
import type { TableRows } from "../domain/ports/tables.ts";

/** Three stream ids, in order. */
export const [A, B, C] = ["a".repeat(32), "b".repeat(32), "c".repeat(32)];
export const STAGING = stagingStream(A, "token");

export const sampleEvent = (seq: number, body: string | null = `body ${seq}`): StoredEvent => ({
  seq,
  hash: `hash ${seq}`,
  envelope: `{"n":${seq}}`,
  body,
});

interface AppendDetails {
  readonly erase?: readonly number[];
  readonly bodyOf?: (seq: number) => string | null;
}

/** Appends the events after `after`, up to `through`. Each is tagged `odd` or `even`, and `n:<seq>`. */
export function sampleAppend(
  stream: string,
  after: number,
  through: number,
  { erase = [], bodyOf }: AppendDetails = {},
): Append {
  const events = Array.from({ length: through - after }, (_, index) => {
    const seq = after + index + 1;
    return { ...sampleEvent(seq, bodyOf?.(seq)), tags: [seq % 2 ? "odd" : "even", `n:${seq}`] };
  });
  const head = {
    ...emptyHead(stream),
    seq: through,
    hash: `hash ${through}`,
    erasure: erase.length > 0 ? through : 0,
    topRank: 1_700_000_000_000.5,
    versions: { "memory.saved": 1 },
  };
  return { stream, after, head, events, erase };
}

/** The first commit of projection `p` in stream `A`, unless `changes` say otherwise. */
export const sampleCommit = (changes: Partial<ProjectionCommit> = {}): ProjectionCommit => ({
  stream: A,
  projection: "p",
  expected: undefined,
  erasure: 0,
  checkpoint: "first",
  ...changes,
});

export const sampleBlobs = (blobs: Record<string, readonly number[]>): Map<string, Uint8Array> =>
  new Map(Object.entries(blobs).map(([name, bytes]) => [name, Uint8Array.from(bytes)]));

/** Moves `STAGING` onto stream `A`, which then ends at `through`. */
export function sampleGraft(
  after: number | undefined,
  through: number,
  changes: Partial<Graft> = {},
): Graft {
  const { head, erase } = sampleAppend(A, 0, through, { erase: changes.erase ?? [] });
  return { stream: A, staging: STAGING, after, replaces: false, head, erase, ...changes };
}

/** A row of every kind for each event. Even ones fill the columns that may be empty. */
export function sampleRows(seqs: readonly number[]): TableRows {
  const at = "2026-01-01T00:00:00.000Z";
  const ifEven = <T>(seq: number, value: T) => (seq % 2 === 0 ? value : undefined);
  return {
    memories: seqs.map((seq) => ({
      seq,
      recordedAt: at,
      eventId: `event ${seq}`,
      usesHostId: seq % 2 === 0,
      retiredAs: ifEven(seq, "update"),
      supersededBySeq: ifEven(seq, seq + 1),
      validFrom: ifEven(seq, "2019"),
      validTo: ifEven(seq, "2025"),
      endsAt: ifEven(seq, at),
    })),
    links: seqs.map((seq) => ({ seq, olderSeq: seq - 1, kind: "update" })),
    conversations: seqs.map((seq) => ({ seq })),
    messages: seqs.map((seq) => ({ seq, role: "user" })),
    receipts: seqs.map((seq) => ({
      seq,
      eventId: `event ${seq}`,
      type: "t",
      origin: "host",
      at,
      erased: seq % 2 === 0,
    })),
  };
}
