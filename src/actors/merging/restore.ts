import { nothingToWrite } from "../../domain/commands/decision.ts";
import type { Merged } from "../../domain/commands/merge.ts";
import { ScopeReader } from "../../projections/browse/reader.ts";
import { damageOf } from "../../projections/audit/quarantine.ts";
import { LogView } from "../../projections/log-view.ts";
import type { Services } from "../services.ts";
import type { Command } from "../transaction.ts";
import { haveDiverged } from "./divergence.ts";
import { type Pages, StagedMerge } from "./staged-merge.ts";

export interface Restored extends Merged {
  readonly events: number;
  readonly hasDiverged?: true;
}

/**
 * Merges a stream's events in, all at once. As a command it holds the scope's writer, so that this
 * engine's own writes wait and cannot overtake it.
 */
export function restoreStream(
  services: Services,
  stream: string,
  pages: Pages,
  signal: AbortSignal,
): Command<Restored> {
  const { store } = services;
  const headOf = async () => (await LogView.open(store.log, stream)).head;
  const restore = () =>
    StagedMerge.run(services, stream, headOf, async (staged, base): Promise<Restored> => {
      const damage = await damageOf(store, stream, base);
      if (damage) throw damage;
      if (await haveDiverged(store.log, stream, pages))
        return { ...staged.merged, events: 0, hasDiverged: true };
      await staged.add(pages, signal);
      await staged.keepNamed(await new ScopeReader(store.log, stream, 0).keys());

      const events = staged.log.stagedEvents;
      if (events > 0) {
        await staged.log.graft({ after: base.seq, replaces: false });
        services.announce(stream, { after: base.seq, through: base.seq + events });
      }
      return { ...staged.merged, events };
    });

  // Commands that share its group are decided again after the graft, and so is this one.
  let restoring: Promise<Restored> | undefined;
  return async () => nothingToWrite(await (restoring ??= restore()));
}
