import { chain } from "../../domain/codec.ts";
import { emptyHead } from "../../domain/head.ts";
import { holdsRecords } from "../../domain/keys.ts";
import type { LogReader } from "../../domain/ports/store.ts";
import type { Pages } from "./staged-merge.ts";

/**
 * Whether each of two copies of a package's stream has events that the other lacks. They cannot
 * be joined then: both may have used one ordinal, or the last place in a full space.
 */
export async function haveDiverged(log: LogReader, stream: string, pages: Pages): Promise<boolean> {
  if (!holdsRecords(stream)) return false;
  const own = (await log.head(stream))?.seq ?? 0;
  let { seq, hash } = emptyHead(stream);
  for await (const page of pages()) {
    for (const { envelope } of page.slice(0, own - seq))
      [seq, hash] = [seq + 1, chain(hash, envelope)];
    if (seq === own) break;
  }
  const [then] = await log.lookUp(stream, { seqs: [seq] });
  return then !== undefined && then.hash !== hash;
}
