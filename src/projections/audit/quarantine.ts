/** A stream that an audit found damaged takes no more writes, except erasures, until one passes. */
import type { Flaw } from "../../domain/chain-check.ts";
import { AnnalsError } from "../../domain/errors.ts";
import type { Head } from "../../domain/head.ts";
import type { Store } from "../../domain/ports/store.ts";

/** Kept where checkpoints are, so that every process sees it. It is no projection, and outlives a rebuild. */
export const QUARANTINE = "quarantine";

const MAX_ATTEMPTS = 5;

/** Marks damage that may hide a retirement. An altered body cannot: links are in envelopes. */
const UNTRUSTED = "It cannot be read either, because a correction may be among what is lost.";

/** With no flaws, lifts it. */
export async function quarantine(
  { log, blobs }: Store,
  stream: string,
  flaws: readonly Flaw[],
): Promise<void> {
  const isUntrusted = flaws.some(({ code }) =>
    ["event_missing", "event_altered", "lookup_altered"].includes(code),
  );
  const reason = flaws[0] && (isUntrusted ? `${flaws[0].message} ${UNTRUSTED}` : flaws[0].message);
  // A commit is refused if an erasure or another audit got in between.
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const expected = await blobs.checkpoint(stream, QUARANTINE);
    if (reason === expected) return;
    if (reason === undefined) return blobs.drop(stream, QUARANTINE);
    const erasure = (await log.head(stream))?.erasure ?? 0;
    await blobs.commit({ stream, projection: QUARANTINE, expected, erasure, checkpoint: reason });
  }
}

/** Why the stream may not be written, if it may not. A log that does not reach its head needs no audit. */
export async function damageOf(
  { log, blobs }: Store,
  stream: string,
  head: Head,
): Promise<AnnalsError | undefined> {
  if (head.seq === 0) return undefined;
  const [last] = await log.lookUp(stream, { seqs: [head.seq] });
  const reason =
    last?.hash === head.hash
      ? await blobs.checkpoint(stream, QUARANTINE)
      : `Event ${head.seq} is missing or was replaced.`;
  return reason === undefined ? undefined : damaged(reason);
}

/** Refuses to say what is current in a stream that may have lost a retirement. */
export async function assertTrusted({ blobs }: Store, stream: string): Promise<void> {
  const reason = await blobs.checkpoint(stream, QUARANTINE);
  if (reason?.endsWith(UNTRUSTED)) throw damaged(reason);
}

function damaged(reason: string): AnnalsError {
  return new AnnalsError(
    "store_damaged",
    `This scope takes no writes, because its log is damaged. ${reason} Repair it from a backup, or mend it and audit again.`,
  );
}
