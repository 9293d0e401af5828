import { AnnalsError } from "../../domain/errors.ts";
import { isLive } from "../../domain/events.ts";
import { byRank } from "../../domain/family.ts";
import { isUnfinished, jobFor } from "../../domain/learning/jobs.ts";
import { readVerdicts } from "../../domain/learning/replies.ts";
import {
  claimOf,
  recordVerdicts,
  type Ruling,
  wasCorrected,
} from "../../domain/learning/verdicts.ts";
import type { Memories, SavedMemory } from "../../domain/memory.ts";
import type { Judge } from "../../domain/ports/learning.ts";
import { defined } from "../../domain/values.ts";
import { similarMemories } from "../../projections/recall/similar.ts";
import { spelledOut } from "../../projections/recall/query.ts";
import type { Workbench } from "./workbench.ts";

/** Checks new memories, in order, each against the most similar of those that came before it. */
export async function judgeMemories(
  bench: Workbench,
  judge: Judge,
  seqs: readonly number[],
  signal: AbortSignal,
) {
  await embedFirst(bench, seqs, signal);
  const view = await bench.view();
  const events = await view.at(seqs);
  const heard = await view.ask((ledger) =>
    events
      .filter((event) => isLive(event, "memory.saved"))
      .filter((event) => isUnfinished(ledger, event)),
  );

  const results: [SavedMemory, Ruling[]][] = [];
  const commit = () =>
    Promise.all(
      results
        .splice(0)
        .map(([memory, rulings]) => bench.submit(recordVerdicts(memory, judge.id, rulings))),
    );

  const now = bench.services.clock.now().getTime();
  for (const memory of heard) {
    const isEligible = (memories: Memories, other: SavedMemory) =>
      isComparable(memories, memory, other);
    const search = { text: memory.body.text, like: memory.seq, now, isEligible };
    const similar = await similarMemories(bench.projections, view, search);
    const candidates = similar.map(({ memory: other, similarity }) =>
      defined({ ...claimOf(other), isOlder: byRank(other, memory) < 0, similarity }),
    );
    const work = async (attempt: AbortSignal) =>
      readVerdicts(
        await judge.judge({ memory: claimOf(memory), candidates }, { signal: attempt }),
        candidates.length,
      );
    const verdicts =
      candidates.length > 0 ? await bench.run(jobFor(memory)!, judge.id, work, signal) : [];
    if (!verdicts) continue;
    results.push([
      memory,
      verdicts.map(({ candidate, kind, reason }) => ({
        other: similar[candidate]!.memory.id,
        kind,
        reason,
      })),
    ]);
  }
  await commit();
}

function isComparable(memories: Memories, memory: SavedMemory, other: SavedMemory): boolean {
  const [own, theirs] = [memory.body, other.body];
  // An imported project's notes are about that project, and not about the user.
  const projectOf = (saved: SavedMemory) =>
    claimOf(saved).isImported ? saved.body.metadata?.["project"] : undefined;
  if (own.author !== theirs.author || projectOf(memory) !== projectOf(other)) return false;
  if (memories.family(memory) === memories.family(other)) return false;
  if (wasCorrected(memories, other)) return spelledOut(own.text) === spelledOut(theirs.text);
  return memories.view(other).status === "current" && memories.view(memory).status !== "ended";
}

/** Their vectors are needed now and would be made anyway. Without them, words find the candidates. */
async function embedFirst(
  { projections: { vectors, failures } }: Workbench,
  seqs: readonly number[],
  signal: AbortSignal,
) {
  if (!vectors || failures.has(vectors.name)) return;
  try {
    await vectors.cover({ after: Math.min(...seqs) - 1, through: Math.max(...seqs) }, signal);
  } catch (error) {
    if (!(error instanceof AnnalsError) || error.code !== "embedder_unavailable") throw error;
    failures.set(vectors.name, error);
  }
}
