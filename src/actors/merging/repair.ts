import { ChainCheck } from "../../domain/chain-check.ts";
import type { Sealed } from "../../domain/codec.ts";
import { forgetSubjects, type Forgotten } from "../../domain/commands/forget.ts";
import { subjectsOf } from "../../domain/erasure.ts";
import { isKnown } from "../../domain/events.ts";
import { emptyHead } from "../../domain/head.ts";
import type { EventLog } from "../../domain/ports/store.ts";
import { unique } from "../../domain/values.ts";
import { LostBodies } from "../../projections/audit/lost-bodies.ts";
import { LogView, PAGE } from "../../projections/log-view.ts";
import type { Services } from "../services.ts";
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
 * Replaces a damaged stream with the backup's events and every sound one of its own. The backup's
 * come first, so a head that was saved before the backup still holds.
 */
export function repairStream(
  services: Services,
  stream: string,
  backup: Pages,
  signal: AbortSignal,
): Promise<Repaired> {
  const { log } = services.store;
  return StagedMerge.run(
    services,
    stream,
    async () => emptyHead(stream),
    async (staged) => {
      const head = await log.head(stream).catch(() => undefined);
      await staged.add(backup, signal);
      const restored = staged.log.stagedEvents;

      const salvage = new Salvage(log, stream, new Set(await log.erasedAfter(stream, 0)));
      await staged.add(() => salvage.pages(), signal);

      // A body that neither side has is forgotten, which keeps whatever its envelope retires retired.
      const unexplained = await bodiesWithoutCause(staged, stream);
      const revived = await (
        await LogView.open(staged.log, stream)
      ).ask((ledger) =>
        salvage.erasedHere.filter((ref) => subjectsOf(ledger, ref).some(({ body }) => body)),
      );
      const targets = unique([...unexplained, ...revived]);
      const erased = await staged.decide(
        forgetSubjects(targets, { evenIfGone: unexplained.length > 0 }),
      );
      await staged.keepNamed(undefined);

      await staged.log.graft({ after: head?.seq, replaces: true });
      const missing = salvage.countUnusable(restored, head?.seq ?? 0);
      return { events: staged.log.stagedEvents, lost: missing + unexplained.length, erased };
    },
  );
}

/** What can still be trusted of a damaged stream. */
class Salvage {
  /** The store's own record of erasures, which holds even if the event that asked for one is lost. */
  readonly erasedHere: string[] = [];
  readonly #log: EventLog;
  readonly #stream: string;
  readonly #erased: ReadonlySet<number>;
  readonly #usable = new Set<number>();

  constructor(log: EventLog, stream: string, erased: ReadonlySet<number>) {
    this.#log = log;
    this.#stream = stream;
    this.#erased = erased;
  }

  /** Reads past the head, which may itself be the damage. */
  async *pages(): AsyncGenerator<Sealed[]> {
    const check = new ChainCheck(this.#stream);
    for (let after = 0; ;) {
      const page = await this.#log.read(this.#stream, { after, ...PAGE });
      if (page.length === 0) return;
      after = page.at(-1)!.seq;
      yield page.flatMap((stored) => {
        const { event } = check.see(stored);
        if (!event || !isKnown(event)) return [];
        this.#usable.add(event.seq);
        if (this.#erased.has(event.seq)) this.erasedHere.push(event.key ?? event.id);
        return [{ envelope: stored.envelope, body: event.body && stored.body }];
      });
    }
  }

  countUnusable(after: number, through: number): number {
    const usable = [...this.#usable].filter((seq) => seq > after && seq <= through);
    return Math.max(0, through - after) - usable.length;
  }
}

async function bodiesWithoutCause({ log }: StagedMerge, stream: string): Promise<string[]> {
  const lost = new LostBodies();
  for await (const events of (await LogView.open(log, stream)).scan())
    for (const event of events) lost.see(event);
  return lost.find().map(({ id, key }) => key ?? id);
}
