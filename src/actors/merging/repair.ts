import { forgetSubjects, type Forgotten } from "../../domain/commands/forget.ts";
import { subjectsOf } from "../../domain/erasure.ts";
import { AnnalsError } from "../../domain/errors.ts";
import { emptyHead } from "../../domain/head.ts";
import type { LogReader } from "../../domain/ports/store.ts";
import { unique } from "../../domain/values.ts";
import { LostBodies } from "../../projections/audit/lost-bodies.ts";
import { LogView, PAGE } from "../../projections/log-view.ts";
import type { Services } from "../services.ts";
import { Salvage } from "./salvage.ts";
import { type Pages, StagedMerge } from "./staged-merge.ts";

export interface Repaired {
  /** How many the scope holds now. */
  readonly events: number;
  /** Events that were damaged or missing here, and that the backup does not hold either. */
  readonly lost: number;
  /** What rested on a lost body, and was forgotten with it. */
  readonly erased: Forgotten;
}

/**
 * Replaces a damaged stream with the backup's events and every sound one of its own. A repair that
 * loses anything is refused unless `acceptLoss`: what it forgets spreads to every store it merges with.
 */
export function repairStream(
  services: Services,
  stream: string,
  backup: Pages,
  { acceptLoss, signal }: { acceptLoss: boolean; signal: AbortSignal },
): Promise<Repaired> {
  const { log } = services.store;
  const repair = async (staged: StagedMerge): Promise<Repaired> => {
    const head = await log.head(stream).catch(() => undefined);
    await staged.add(backup, signal);
    const shared = await sharedHistory(log, staged, stream);
    const salvage = new Salvage(log, stream);
    await staged.add(() => salvage.pages(), signal);

    // A body that neither side has is forgotten, which keeps whatever its envelope retires retired.
    const unexplained = await bodiesWithoutCause(staged, stream);
    const lost = salvage.countUnproven(shared, head?.seq ?? 0) + unexplained.length;
    if (lost > 0 && !acceptLoss) throw wouldLose(stream, lost);

    const revived = await revivedSubjects(
      staged,
      stream,
      salvage,
      await log.erasedAfter(stream, 0),
      shared,
    );
    const targets = unique([...unexplained, ...revived]);
    const erased = await staged.decide(
      forgetSubjects(targets, { evenIfGone: unexplained.length > 0 }),
    );
    await staged.keepNamed(undefined);
    await staged.log.graft({ after: head?.seq, replaces: true });
    return { events: staged.log.stagedEvents, lost, erased };
  };
  return StagedMerge.run(services, stream, async () => emptyHead(stream), repair);
}

/** How far the backup is known to be this very chain. One made elsewhere holds other positions. */
async function sharedHistory(
  log: LogReader,
  { log: backup }: StagedMerge,
  stream: string,
): Promise<number> {
  const through = backup.stagedEvents;
  const own = await log.read(stream, { through, newestFirst: true, ...PAGE });
  const theirs = await backup.lookUp(stream, { seqs: own.map(({ seq }) => seq) });
  const hashes = new Set(theirs.map(({ hash }) => hash));
  return own.length === 0 || own.some(({ hash }) => hashes.has(hash)) ? through : 0;
}

/** What the store's own record says was erased, and is back because the event that asked is lost. */
async function revivedSubjects(
  staged: StagedMerge,
  stream: string,
  salvage: Salvage,
  erased: readonly number[],
  shared: number,
): Promise<string[]> {
  const view = await LogView.open(staged.log, stream);
  const gone = erased.filter((seq) => !salvage.hasBody(seq));
  const inBackup = await view.at(gone.filter((seq) => seq <= shared && !salvage.subjectAt(seq)));
  const subjects = [
    ...gone.flatMap((seq) => salvage.subjectAt(seq) ?? []),
    ...inBackup.map(({ id, key }) => key ?? id),
  ];
  return view.ask((ledger) =>
    subjects.filter((ref) => subjectsOf(ledger, ref).some(({ body }) => body)),
  );
}

const wouldLose = (stream: string, lost: number): AnnalsError =>
  new AnnalsError(
    "repair_would_lose",
    `Stream ${stream} was not repaired: neither it nor this backup can vouch for ${lost} of its events. ` +
      "Try a newer backup. If you accept the loss, a lost correction or erasure may be undone, and what " +
      "rested on a lost text is forgotten here and in every store that restores this one's backups.",
    { details: { stream, lost } },
  );

async function bodiesWithoutCause({ log }: StagedMerge, stream: string): Promise<string[]> {
  const lost = new LostBodies();
  for await (const events of (await LogView.open(log, stream)).scan())
    for (const event of events) lost.see(event);
  return lost.find().map(({ id, key }) => key ?? id);
}
