import { AnnalsError, closed, toAnnalsError } from "../domain/errors.ts";
import type { Limits } from "../domain/limits.ts";
import type { Importer, ImportItem, ImportSource } from "../domain/ports/importer.ts";
import { defined } from "../domain/values.ts";
import type { ImportOptions } from "../options.ts";
import { Batch, type Submit } from "./batch.ts";
import { ExportFile } from "./export-file.ts";
import { emptyReport, type ImportProgress, type ImportReport } from "./report.ts";

/** Progress is told after each write, and after reading this much without one. */
const BYTES_PER_TICK = 2 ** 20;

interface Importing {
  readonly importer: Importer;
  readonly limits: Limits;
  readonly closing: AbortSignal;
  readonly breathe: () => Promise<void>;
  readonly submit: Submit;
}

export async function runImport(
  sources: readonly ImportSource[],
  { onProgress, signal: cancelling, reviveForgotten = false, sourceUser }: ImportOptions,
  { importer, limits, closing, breathe, submit }: Importing,
): Promise<ImportReport> {
  const report = emptyReport();
  const batch = new Batch(report, submit, limits, reviveForgotten);
  // Thrown inside the importer, a fault in `onProgress` would be taken for one in the file.
  const listenerFault = new AbortController();
  const signal = AbortSignal.any([closing, listenerFault.signal, cancelling ?? closing]);

  let read: Pick<ImportProgress, "bytes" | "totalBytes"> = { bytes: 0 };
  let stage: ImportProgress["stage"] = "checking";
  let toldBytes = 0;
  const tell = () => {
    toldBytes = read.bytes;
    const { conversations, messages, memories } = report;
    try {
      onProgress?.({ stage, ...read, conversations, messages, memories });
    } catch (fault) {
      listenerFault.abort(fault);
    }
  };
  const onBytes = (bytes: number, totalBytes?: number) => {
    read = defined({ bytes, totalBytes });
    if (bytes - toldBytes >= BYTES_PER_TICK) tell();
  };
  const write = async () => {
    await batch.write();
    stage = "writing";
    tell();
  };

  try {
    tell();
    const items = importer(sources, {
      signal,
      onBytes,
      sourceUser,
      maxUnpackedBytes: limits.importBytes,
    });
    await fill(batch, items, report, async () => {
      await write();
      await breathe();
    });
    await write();
    listenerFault.signal.throwIfAborted();
    return report;
  } catch (error) {
    const cause: unknown = listenerFault.signal.aborted ? listenerFault.signal.reason : error;
    const { code, message, details } = closing.aborted ? closed() : toAnnalsError(cause);
    throw new AnnalsError(code, message, { cause, details: { ...details, report } });
  }
}

async function fill(
  batch: Batch,
  items: AsyncIterable<ImportItem>,
  report: ImportReport,
  whenFull: () => Promise<void>,
): Promise<void> {
  let exported: ExportFile | undefined;
  for await (const item of items) {
    if (item.type === "conversation") batch.addConversation(item);
    else if (item.type === "memory") batch.addMemory(item);
    else if (item.type === "skipped") report.skipped.push(item.name);
    else if (item.type === "event") {
      if (!exported?.continuesWith(item)) {
        exported?.end();
        exported = new ExportFile(item.file, report.problems);
      }
      batch.addEvents(exported.take(item));
    } else {
      const problem = defined({ code: item.code, message: item.message, file: item.file });
      if (exported && exported.name === item.file) exported.report(problem);
      else report.problems.push(problem);
    }
    if (batch.isFull) await whenFull();
  }
  exported?.end();
}
