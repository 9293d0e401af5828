import { Annals } from "../annals.ts";
import { openAnnals } from "../index.ts";
import type { OpenOptions } from "../options.ts";

/** An engine for packages' records. Personal memory's work is left to the programs that wrote it. */
export async function openForRecords(
  options: Pick<OpenOptions, "store" | "clock" | "limits">,
): Promise<Annals> {
  const steps = { embedder: false, extractor: false, judge: false, summariser: false } as const;
  const annals = await openAnnals({ ...options, ...steps, sweep: false });
  Annals.hostOf(annals).runtime.sweepRecords();
  return annals;
}
