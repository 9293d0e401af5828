/** Made-up appends and commits. A store knows no rules, so they need not be real events. */
import type { StoredEvent } from "../domain/codec.ts";
import { emptyHead } from "../domain/head.ts";
import type { Append, ProjectionCommit } from "../domain/ports/store.ts";

/** Three stream ids, in order. */
export const [A, B, C] = ["a".repeat(32), "b".repeat(32), "c".repeat(32)];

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
