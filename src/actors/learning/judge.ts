import { AnnalsError } from "../../domain/errors.ts";
import { isLive } from "../../domain/events.ts";
import { byRank } from "../../domain/family.ts";
import { jobFor } from "../../domain/learning/jobs.ts";
import { readVerdicts } from "../../domain/learning/replies.ts";
import { claimOf, correctionReaches, type Judgement } from "../../domain/learning/verdicts.ts";
import { recordVerdicts } from "../../domain/learning/verdicts.ts";
import type { Memories, SavedMemory } from "../../domain/memory.ts";
import type { Judge } from "../../domain/ports/learning.ts";
import { defined } from "../../domain/values.ts";
import type { LogView } from "../../projections/log-view.ts";
import { spelledOut } from "../../projections/recall/query.ts";
import { type Likeness, similarMemories } from "../../projections/recall/similar.ts";
import type { Workbench } from "./workbench.ts";

/** Checks new memories, in order, each against the most similar of those that came before it. */
export async function judgeMemories(
  bench: Workbench,
  judge: Judge,
  seqs: readonly number[],
  signal: AbortSignal,
): Promise<void> {
  await embedFirst(bench, seqs, signal);
  let view = await bench.view();
  const results: [SavedMemory, Judgement][] = [];
  const commit = () =>
    Promise.all(results.splice(0).map((result) => bench.submit(recordVerdicts(...result))));

  for (const { seq } of await bench.stillDue(view, seqs)) {
    const [memory] = await view.at([seq]);
    if (!memory || !isLive(memory, "memory.saved")) continue;
    const judgement = await hear(bench, judge, view, memory, signal);
    if (bench.isStepDown) break;
    if (!judgement) continue;
    results.push([memory, judgement]);
    if (judgement.rulings.length === 0) continue;
    // A link changes which memories are current, and so what the next is compared with.
    await commit();
    view = await bench.view();
  }
  await commit();
}

/** Resolves to nothing if the judge failed. */
async function hear(
  bench: Workbench,
  judge: Judge,
  view: LogView,
  memory: SavedMemory,
  signal: AbortSignal,
): Promise<Judgement | undefined> {
  const likeness: Likeness = {
    text: memory.body.text,
    like: memory.seq,
    now: bench.services.clock.now().getTime(),
    isEligible: (memories, other) => isComparable(memories, memory, other),
  };
  const similar = await similarMemories(bench.projections, view, likeness);
  if (similar.length === 0) return { judge: judge.id, candidates: [], rulings: [] };

  const candidates = similar.map(({ memory: other, similarity }) =>
    defined({ ...claimOf(other), isOlder: byRank(other, memory) < 0, similarity }),
  );
  const hearing = { memory: claimOf(memory), candidates };
  const shown = similar.map((other) => other.memory);
  const work = async (attempt: AbortSignal) => {
    await bench.declare("judge", judge, [memory, ...shown]);
    return readVerdicts(await judge.judge(hearing, { signal: attempt }), similar.length);
  };
  const result = await bench.run({ job: jobFor(memory)!, by: judge.id, shown }, work, signal);
  if ("failure" in result) return undefined;

  const ids = shown.map(({ id }) => id);
  const rulings = result.value.flatMap(({ candidate, kind, reason }) =>
    kind === "unrelated" ? [] : [{ other: ids[candidate]!, kind, reason }],
  );
  return { judge: judge.id, candidates: ids, rulings };
}

function isComparable(memories: Memories, memory: SavedMemory, other: SavedMemory): boolean {
  const [own, theirs] = [memory.body, other.body];
  // An imported project's notes are about that project, and not about the user.
  const projectOf = (saved: SavedMemory) =>
    claimOf(saved).isImported ? saved.body.metadata?.["project"] : undefined;
  if (own.author !== theirs.author || projectOf(memory) !== projectOf(other)) return false;
  if (memories.family(memory) === memories.family(other)) return false;
  const isSameText = spelledOut(own.text) === spelledOut(theirs.text);
  if (correctionReaches(memories, other, memory)) return isSameText;

  // What has ended replaces nothing and is replaced by nothing, but can still be said twice.
  const statuses = [memory, other].map((each) => memories.view(each).status);
  if (statuses.includes("ended")) {
    return isSameText && own.validTo === theirs.validTo && !statuses.includes("retired");
  }
  return statuses[1] === "current";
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
