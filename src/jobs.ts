/** A scope's background jobs, as its host sees and steers them. */
import { consolidate } from "./actors/learning/consolidate.ts";
import { summarise } from "./actors/learning/summarise.ts";
import { Workbench } from "./actors/learning/workbench.ts";
import { jobsOf } from "./actors/services.ts";
import { findConversation } from "./domain/conversation.ts";
import { AnnalsError, closed, rethrow } from "./domain/errors.ts";
import { isLive } from "./domain/events.ts";
import { type OpenFailure, openFailures } from "./domain/learning/failures.ts";
import type { JobKind } from "./domain/learning/jobs.ts";
import { type Outcome, outcomeOf } from "./domain/learning/outcome.ts";
import { summaryOf } from "./domain/learning/summary.ts";
import type { Summariser } from "./domain/ports/learning.ts";
import { quoted } from "./domain/text.ts";
import { defined } from "./domain/values.ts";
import type { ScopeAccess } from "./scope-access.ts";

export interface Jobs {
  /** Messages and memories that have yet to be distilled or judged. */
  pending: number;
  failed: FailedJob[];
  /** Why the pending ones are held up. */
  reason?: string;
}

export interface FailedJob {
  job: JobKind;
  /** The id of the extractor, judge or summariser. */
  by: string;
  reason: string;
  at: string;
  /** How often it has been given up on. */
  times: number;
  conversation?: string;
  messageId?: string;
  memoryId?: string;
}

export async function awaitOutcome(
  access: ScopeAccess,
  ids: readonly string[],
  conversation?: string,
): Promise<Outcome> {
  const { runtime } = access.host;
  const read = async () => {
    const view = await benchOf(access).view();
    const { unfinished, ...outcome } = await view.ask((ledger) =>
      outcomeOf(ledger, access.now, ids, conversation),
    );
    const kinds = jobsOf(runtime.services);
    return {
      view,
      outcome,
      unfinished: unfinished.filter(
        ({ job, failures }) => kinds.includes(job.kind) || failures.length > 0,
      ),
    };
  };
  const haveEnded = async () => {
    const { view, unfinished } = await read();
    const learner = runtime.learner(access.stream);
    return view.ask((ledger) => !unfinished.some(({ job }) => learner.willRun(ledger, job)));
  };

  await runtime.work(access.stream, haveEnded).catch(rethrow);
  const { outcome, unfinished } = await read().catch(rethrow);
  const failed = unfinished.map(({ messageId, job, failures }) => ({
    messageId,
    job: job.kind,
    reason: failures.at(-1) ?? whyHeldUp(access) ?? "It has not been run.",
  }));
  return { ...outcome, failed };
}

export async function reportJobs(access: ScopeAccess): Promise<Jobs> {
  const pending = await access.host.runtime.learner(access.stream).pending().catch(rethrow);
  const failed = (await failuresIn(access)).map(({ kind: job, subject, failures }): FailedJob => ({
    job,
    ...failures.at(-1)!,
    times: failures.length,
    ...(isLive(subject, "memory.saved") && { memoryId: subject.body.hostId ?? subject.id }),
    ...(isLive(subject, "conversation.described") && { conversation: subject.body.conversation }),
    ...(isLive(subject, "message.observed") && {
      conversation: subject.body.conversation,
      messageId: subject.body.id,
    }),
  }));
  return defined({ pending, failed, reason: whyHeldUp(access) });
}

export async function retryJobs(access: ScopeAccess): Promise<void> {
  const { runtime } = access.host;
  const { summariser } = runtime.services.learning;
  const failures = await failuresIn(access);
  const learner = runtime.learner(access.stream);
  for (const { kind, key, subject } of failures.toSorted((a, b) => a.subject.seq - b.subject.seq)) {
    if (kind === "distil" || kind === "judge") learner.requeue(key, subject);
  }
  await runtime.workHere(access.stream, async () => false).catch(rethrow);
  // One that fails again is recorded, and reported with the rest.
  for (const { kind, subject } of summariser ? failures : []) {
    if (kind === "consolidate") await onDemand(access, (...tools) => consolidate(...tools, true));
    if (kind !== "summarise") continue;
    await onDemand(access, (bench, step, signal) =>
      summarise(bench, step, subject.key ?? "", signal, true),
    );
  }
}

export async function refreshProfile(access: ScopeAccess): Promise<void> {
  assertDone(await onDemand(access, (...tools) => consolidate(...tools, true)));
}

export async function summariseNow(
  access: ScopeAccess,
  conversation: string,
): Promise<string | undefined> {
  const bench = benchOf(access);
  const { key, description } = await (
    await bench.view()
  ).ask((ledger) => findConversation(ledger, conversation));
  if (!description) {
    throw new AnnalsError(
      "not_found",
      `No conversation in this scope has the id ${quoted(conversation)}.`,
    );
  }
  assertDone(
    await onDemand(access, (own, step, signal) => summarise(own, step, key, signal, true)),
  );
  return bench.ask(await bench.view(), (memories, ledger) => summaryOf(ledger, key, memories));
}

function benchOf(access: ScopeAccess): Workbench {
  const { runtime } = access.host;
  return new Workbench(
    runtime.services,
    access.stream,
    runtime.projections(access.stream),
    (decider) => access.write(decider),
  );
}

/** Resolves to why the summariser failed, if it did. */
async function onDemand(
  access: ScopeAccess,
  job: (
    bench: Workbench,
    summariser: Summariser,
    signal: AbortSignal,
  ) => Promise<string | undefined>,
): Promise<string | undefined> {
  const { runtime, closing } = access.host;
  const { summariser } = runtime.services.learning;
  if (!summariser)
    throw new AnnalsError("invalid_input", "The summariser is turned off in this engine.");
  return job(benchOf(access), summariser, closing).catch((cause: unknown) =>
    rethrow(closing.aborted ? closed() : cause),
  );
}

function assertDone(failure: string | undefined): void {
  if (failure !== undefined)
    throw new AnnalsError("model_unavailable", `The summariser failed. ${failure}`);
}

async function failuresIn(access: ScopeAccess): Promise<OpenFailure[]> {
  const view = await benchOf(access).view().catch(rethrow);
  return view.ask((ledger) => openFailures(ledger, view.head)).catch(rethrow);
}

function whyHeldUp({ host: { runtime }, stream }: ScopeAccess): string | undefined {
  return runtime.projections(stream).failures.get(runtime.learner(stream).name)?.message;
}
