import type { Decider } from "../../domain/commands/decision.ts";
import type { ScopeKeys } from "../../domain/keys.ts";
import { type Job, recordFailure } from "../../domain/learning/jobs.ts";
import { shortReason } from "../../domain/learning/replies.ts";
import type { Ledger } from "../../domain/ledger.ts";
import { Memories } from "../../domain/memory.ts";
import { ScopeReader } from "../../projections/browse/reader.ts";
import { LogView } from "../../projections/log-view.ts";
import type { ScopeProjections } from "../../projections/scope-projections.ts";
import type { Request } from "../commit.ts";
import type { Services } from "../services.ts";
import { deciding } from "../transaction.ts";
import { type Attempted, attempt } from "./job.ts";

/** After this many jobs fail in a row, the step is down, and the rest are left pending. */
const MAX_FAILURES_IN_A_ROW = 5;

/** Hands a rule to the scope's writer. */
export type Submit = <Reply>(
  decider: Decider<Reply>,
  options?: { scrubs: boolean },
) => Promise<Reply>;

/** Jobs know their stream and not its scope, so the keys are read from the log. */
export function submitter(
  { store }: Services,
  stream: string,
  send: (request: Request) => void,
): Submit {
  let named: Promise<ScopeKeys | undefined> | undefined;
  return async (decider, { scrubs } = { scrubs: false }) => {
    let keys: ScopeKeys | undefined;
    try {
      keys = await (named ??= new ScopeReader(store.log, stream, 0).keys());
    } finally {
      if (!keys) named = undefined;
    }
    return new Promise((resolve, reject) => {
      send({ command: deciding(decider), keys: keys ?? {}, scrubs, resolve, reject });
    });
  };
}

/** What every job in one scope works with. */
export class Workbench {
  readonly services: Services;
  readonly stream: string;
  readonly projections: ScopeProjections;
  readonly submit: Submit;
  #failuresInARow = 0;

  constructor(services: Services, stream: string, projections: ScopeProjections, submit: Submit) {
    this.services = services;
    this.stream = stream;
    this.projections = projections;
    this.submit = submit;
  }

  view(): Promise<LogView> {
    return LogView.open(this.services.store.log, this.stream);
  }

  ask<T>(view: LogView, question: (memories: Memories, ledger: Ledger) => T): Promise<T> {
    const now = this.services.clock.now().getTime();
    return view.ask((ledger) => question(new Memories(ledger, now), ledger));
  }

  attempt<T>(
    work: (signal: AbortSignal) => Promise<T>,
    signal: AbortSignal,
  ): Promise<Attempted<T>> {
    return attempt(work, this.services.learning.limits.replyMs, signal);
  }

  /** Resolves to nothing once a failure has been recorded. `by` is the step's id. */
  async run<T>(
    job: Job,
    by: string,
    work: (signal: AbortSignal) => Promise<T>,
    signal: AbortSignal,
  ): Promise<T | undefined> {
    const result = await this.attempt(work, signal);
    if ("failure" in result) return this.fail(job, by, result.failure);
    this.#failuresInARow = 0;
    return result.value;
  }

  async fail(job: Job, by: string, failure: string): Promise<undefined> {
    const reason = shortReason(failure);
    await this.submit(recordFailure(job, by, reason));
    this.services.learning.failedJobs.add(`${this.stream}/${job.key}`);
    if (++this.#failuresInARow >= MAX_FAILURES_IN_A_ROW) throw new Error(reason);
    return undefined;
  }

  /** A job that failed waits for `retry()`, or for the next engine. */
  hasFailedHere(job: Job): boolean {
    return this.services.learning.failedJobs.has(`${this.stream}/${job.key}`);
  }

  forgetFailure(key: string): void {
    this.services.learning.failedJobs.delete(`${this.stream}/${key}`);
    this.#failuresInARow = 0;
  }
}
