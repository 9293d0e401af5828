/** A log file or a backup, read on a machine that has no store. */
import { memoryStore } from "./adapters/stores/memory.ts";
import type { Annals } from "./annals.ts";
import type { Audit, Problem } from "./auditing.ts";
import { reachOfErasure } from "./domain/erasure.ts";
import { AnnalsError } from "./domain/errors.ts";
import { afterErasure, Erasure } from "./domain/head.ts";
import { streamOf } from "./domain/keys.ts";
import type { ByteSource } from "./domain/ports/bytes.ts";
import type { EventLog, Store } from "./domain/ports/store.ts";
import { tagsOf, typeTag } from "./domain/tags.ts";
import { checked, INPUTS } from "./inputs.ts";
import { readLogFile } from "./log-files.ts";
import { openOn } from "./open.ts";
import type { AuditOptions, LogFileOptions } from "./options.ts";
import type { Platform } from "./platform.ts";
import { LogView } from "./projections/log-view.ts";

export async function openLogOn(
  platform: Platform,
  source: ByteSource,
  given: LogFileOptions,
): Promise<Annals> {
  const { passphrase } = checked(INPUTS.logFile, given, "options");
  const { store, problems } = await load(platform, source, passphrase);
  if (problems[0])
    throw new AnnalsError("file_damaged", problems[0].message, { details: { problems } });
  return openQuietly(platform, store);
}

export async function auditLogOn(
  platform: Platform,
  source: ByteSource,
  given: LogFileOptions & AuditOptions,
): Promise<Audit> {
  const { passphrase, ...options } = checked(INPUTS.auditLogFile, given, "options");
  const { store, problems } = await load(platform, source, passphrase);
  const annals = await openQuietly(platform, store);
  const audit = await annals.audit(options).finally(() => annals.close());
  // Of a stream that is broken only the start was loaded, so what else is said of it means nothing.
  const isBroken = ({ stream }: Problem) =>
    problems.some((problem) => (problem.stream ?? stream) === stream);
  const only = options.scope && streamOf(options.scope);
  const asked = problems.filter(({ stream }) => !only || (stream ?? only) === only);
  const all = [...asked, ...audit.problems.filter((problem) => !isBroken(problem))];
  return { ...audit, ok: all.length === 0, problems: all };
}

const openQuietly = (platform: Platform, store: Store): Promise<Annals> =>
  openOn(platform, { store, embedder: false, extractor: false, judge: false, summariser: false });

/** Each stream is loaded up to the page with its first flaw. */
async function load(platform: Platform, source: ByteSource, passphrase: string | undefined) {
  const store = memoryStore();
  const problems: Problem[] = [];
  const overtaken = new Set<string>();
  try {
    for await (const { stream, events, head } of readLogFile(
      platform,
      checked(INPUTS.bytes, source, "source"),
      passphrase,
    )) {
      problems.push(...events.flatMap(({ flaw }) => (flaw ? [{ ...flaw, stream }] : [])));
      if (problems.at(-1)?.stream === stream) continue;
      if (events.some(({ isLate }) => isLate)) overtaken.add(stream);
      const tagged = events.map(({ stored, event }) => ({ ...stored, tags: tagsOf(event!) }));
      await store.log.append([
        { stream, after: head.seq - events.length, head, events: tagged, erase: [] },
      ]);
    }
  } catch (error) {
    if (!(error instanceof AnnalsError) || error.code !== "file_damaged") throw error;
    problems.push({ code: "file_damaged", message: error.message });
  }
  for (const stream of overtaken) await finishErasures(store.log, stream);
  return { store, problems };
}

/** Erases what was written to the file, and then forgotten before the file was finished. */
async function finishErasures(log: EventLog, stream: string): Promise<void> {
  const view = await LogView.open(log, stream);
  const erasure = await view.ask((ledger) => {
    const forgettings = ledger.tagged(typeTag("subjects.forgotten"));
    const targets = forgettings.flatMap((event) => event.targets ?? []);
    return new Erasure(reachOfErasure(ledger, targets));
  });
  const head = afterErasure(view.head, erasure);
  await log.append([{ stream, after: head.seq, head, events: [], erase: erasure.seqs }]);
}
