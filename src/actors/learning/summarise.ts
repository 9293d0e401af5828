import { readSummary } from "../../domain/learning/replies.ts";
import { recordSummary, summaryTask } from "../../domain/learning/summary.ts";
import { turnOf } from "../../domain/learning/turns.ts";
import type { Summariser } from "../../domain/ports/learning.ts";
import { defined } from "../../domain/values.ts";
import type { Workbench } from "./workbench.ts";

/** Summarises a conversation, if it has grown enough or `isAskedFor`. Resolves to why it failed, if it did. */
export async function summarise(
  bench: Workbench,
  summariser: Summariser,
  key: string,
  signal: AbortSignal,
  isAskedFor = false,
) {
  const task = await dueSummary(bench, key, isAskedFor);
  if (!task) return undefined;

  const transcript = defined({ title: task.title, turns: task.messages.map(turnOf) });
  const work = async (attempt: AbortSignal) => {
    await bench.declare("summarise", summariser, task.messages);
    return readSummary(await summariser.conversation(transcript, { signal: attempt }));
  };
  const call = { job: task.job, by: summariser.id, shown: task.messages };
  const result = await bench.run(call, work, signal);
  if ("failure" in result) return result.failure;
  await bench.submit(recordSummary(task, summariser.id, result.value));
  return undefined;
}

export async function dueSummary(bench: Workbench, key: string, isAskedFor = false) {
  const task = await bench.ask(await bench.view(), (memories, ledger) =>
    summaryTask(ledger, key, memories, isAskedFor),
  );
  return task && (isAskedFor || !bench.hasFailedHere(task.job)) ? task : undefined;
}
