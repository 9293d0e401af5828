import { type Annals, type Coverage, openAnnals, type Scope } from "../../index.ts";
import type { Failure } from "./failure.ts";
import type { Io } from "./io.ts";
import { existingStore, type GlobalFlags, type Settings, settingsOf } from "./settings.ts";
import type { Output } from "./terminal/output.ts";
import { Progress } from "./terminal/progress.ts";
import { shortfallOf } from "./views/coverage.ts";
import { WorkMeter } from "./work-meter.ts";

/** Only `create` may make a store. It and `change` finish their indexing before they end. */
export type Access = "read" | "change" | "create";

/** What a running command works with. */
export interface Session {
  readonly annals: Annals;
  readonly scope: Scope;
  readonly settings: Settings;
  readonly output: Output;
  readonly progress: Progress;
  /** Waits for background work, showing how far the scope's indexes have come. */
  follow(this: void, work: Promise<void>): Promise<Coverage>;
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
  const progress = new Progress(io);
  const meter = new WorkMeter(progress, { byMeaning: settings.embedder !== false });
  output.makeRoomWith(() => progress.clear());

  const annals = await openAnnals({
    store: access === "create" ? settings.store : await existingStore(settings),
    embedder: settings.embedder,
    onDownload: (download) => meter.downloading(download),
  });
  // Closing ends whatever the command is waiting for. A fault in it is met again below.
  const interrupt = () => void annals.close().catch(() => {});
  io.signal.addEventListener("abort", interrupt);
  try {
    io.signal.throwIfAborted();
    const scope = annals.scope(settings.keys);
    const follow = (background: Promise<void>) => meter.follow(background, scope);
    const session = { annals, scope, settings, output, progress, follow };
    const failure = await work(session);
    if (access !== "read" && settings.wait) await finishIndexing(session);
    if (failure) throw failure;
  } finally {
    io.signal.removeEventListener("abort", interrupt);
    progress.clear();
    await annals.close();
  }
}

/** The write itself has succeeded, so an index that cannot catch up is a warning. */
async function finishIndexing({ annals, settings, output, follow }: Session): Promise<void> {
  const coverage = await follow(annals.idle());
  const wanted = settings.embedder === false ? coverage.lexical : coverage.semantic;
  if (!wanted.complete || !coverage.lexical.complete) output.warn(shortfallOf(coverage));
}
