/** A stream that an audit found damaged takes no more writes, except erasures, until one passes. */
import { AnnalsError } from "../../domain/errors.ts";
import type { Head } from "../../domain/head.ts";
import type { Store } from "../../domain/ports/store.ts";

/** Kept where checkpoints are, so that every process sees it. It is no projection, and outlives a rebuild. */
export const QUARANTINE = "quarantine";

const MAX_ATTEMPTS = 5;

/** With no reason, lifts it. */
export async function quarantine(
  { log, blobs }: Store,
  stream: string,
  reason: string | undefined,
): Promise<void> {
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
  if (reason === undefined) return undefined;
  return new AnnalsError(
    "store_damaged",
    `This scope takes no writes, because its log is damaged. ${reason} Repair it from a backup, or mend it and audit again.`,
  );
}
