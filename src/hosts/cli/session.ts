import { modelSource } from "../../adapters/embedders/files/model-source.ts";
import { DEFAULT_RERANKER } from "../../adapters/embedders/files/model-names.ts";
import { type Annals, type DownloadProgress, openAnnals, type Scope } from "../../index.ts";
import { type Failure, misuse } from "./failure.ts";
import { HeldClock } from "./held-clock.ts";
import type { Io } from "./io.ts";
import { existingStore, type GlobalFlags, type Settings, settingsOf } from "./settings.ts";
import type { Output } from "./terminal/output.ts";
import { Progress } from "./terminal/progress.ts";
import { shortfallOf } from "./views/coverage.ts";
import { unfinishedOf } from "./views/jobs.ts";
import { WorkMeter } from "./work-meter.ts";

/**
 * Only `create` and `serve` may make a store. `create` and `change` finish the background work
 * before they end, and `serve` lets it run from the start.
 */
export type Access = "read" | "change" | "create" | "serve";

/** What a running command works with. */
export interface Session {
  readonly annals: Annals;
  readonly scope: Scope;
  readonly settings: Settings;
  readonly output: Output;
  readonly progress: Progress;
  /** Waits for work, showing how far the scope's jobs and indexes have come. */
  follow<Result>(this: void, work: Promise<Result>): Promise<Result>;
  /** A search waits only briefly for the reranker's download, which would end with the command. */
  fetchReranker(this: void): Promise<void>;
  /** Runs all the background work that is due, or on a server, that of this scope. */
  catchUp(this: void): Promise<void>;
  /** The same, unless given `--no-wait`. */
  finish(this: void): Promise<void>;
}

/** Work that partly succeeded returns its failure, so that what it did write is still indexed. */
export type Work = (session: Session) => Promise<Failure | void>;

interface Request {
  readonly access: Access;
  readonly flags: GlobalFlags;
  readonly io: Io;
  readonly output: Output;
}

export async function withSession(
  { access, flags, io, output }: Request,
  work: Work,
): Promise<void> {
  const settings = settingsOf(flags, io.env);
  const { options: learning, obstacle } = settings.learning;
  // Nothing else is refused for it: a missing key must not stand in the way of forgetting.
  if (obstacle && access === "create" && settings.wait) throw misuse(obstacle);
  const clock = new HeldClock();
  if (access === "serve") clock.release();
  const progress = new Progress(io);
  const meter = new WorkMeter(progress, { byMeaning: settings.embedder !== false });
  output.makeRoomWith(() => progress.clear());

  const onDownload = (download: DownloadProgress) => meter.downloading(download);

  const annals = await openAnnals({
    store:
      access === "create" || access === "serve" ? settings.store : await existingStore(settings),
    embedder: settings.embedder,
    reranker: settings.reranker,
    ...learning,
    clock,
    sweep: !settings.isShared,
    onRisk: (risk) => output.warn(risk),
    onDownload,
  });
  // Closing ends whatever the command is waiting for. A fault in it is met again below.
  const interrupt = () => void annals.close().catch(() => {});
  io.signal.addEventListener("abort", interrupt);
  try {
    io.signal.throwIfAborted();
    const scope = annals.scope(settings.keys);
    const follow = <Result>(background: Promise<Result>) => {
      if (access !== "read" && settings.wait) clock.release();
      return meter.follow(background, scope);
    };
    const catchUp = () => {
      clock.release();
      return follow((settings.isShared ? scope : annals).idle());
    };
    const finish = async () => (settings.wait ? catchUp() : undefined);
    const fetchReranker = async () => {
      if (!settings.reranker) return;
      const model = settings.reranker === true ? DEFAULT_RERANKER : settings.reranker;
      // The search meets any fault again, and reports it.
      await modelSource({ model, onDownload })
        .files(io.signal)
        .catch(() => {});
    };
    const session = {
      annals,
      scope,
      settings,
      output,
      progress,
      follow,
      fetchReranker,
      catchUp,
      finish,
    };
    const failure = await work(session);
    if ((access === "change" || access === "create") && settings.wait) {
      await catchUp();
      await warnOfUnfinished(session, failure);
    }
    if (failure) throw failure;
  } finally {
    io.signal.removeEventListener("abort", interrupt);
    progress.clear();
    await annals.close();
  }
}

/** The write itself has succeeded, so background work that cannot be finished is a warning. */
async function warnOfUnfinished({ scope, settings, output }: Session, failure: Failure | void) {
  const coverage = await scope.coverage();
  const wanted = settings.embedder === false ? coverage.lexical : coverage.semantic;
  if (!wanted.complete || !coverage.lexical.complete) output.warn(shortfallOf(coverage));
  if (failure?.code !== "job_failed") output.warn(unfinishedOf(await scope.jobs()));
}
