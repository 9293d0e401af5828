import type { Decider } from "../../domain/commands/decision.ts";
import { type Purpose, recordSending } from "../../domain/egress.ts";
import { AnnalsError } from "../../domain/errors.ts";
import type { Event } from "../../domain/events.ts";
import type { ScopeKeys } from "../../domain/keys.ts";
import {
  type Call,
  failuresOf,
  isUnfinished,
  type Job,
  jobFor,
  recordFailure,
} from "../../domain/learning/jobs.ts";
import { shortReason } from "../../domain/learning/replies.ts";
import type { Ledger } from "../../domain/ledger.ts";
import { Memories } from "../../domain/memory.ts";
import type { Recipient } from "../../domain/ports/learning.ts";
import { startOf } from "../../domain/time.ts";
import { ScopeReader } from "../../projections/browse/reader.ts";
import { LogView } from "../../projections/log-view.ts";
import type { ScopeProjections } from "../../projections/scope-projections.ts";
import type { Request } from "../commit.ts";
import type { Services } from "../services.ts";
import { deciding } from "../transaction.ts";
import { type Attempted, attempt } from "./job.ts";

/** After this many jobs fail in a row, the step is down, and the rest are left pending. */
const MAX_FAILURES_IN_A_ROW = 5;
/** How long nodes wait after each recorded failure of a job. After one more, only `retry()` runs it. */
const RETRY_DELAYS_MS = [300_000, 7_200_000];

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
  /** The jobs that `retry()` put back in line, by key. */
  readonly #askedFor = new Set<string>();
  #failuresInARow = 0;
  #outage: AnnalsError | undefined;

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

  /** Of these messages or memories, those whose jobs this engine has yet to end. */
  async stillDue(view: LogView, seqs: readonly number[]): Promise<Event[]> {
    const events = await view.at(seqs);
    return view.ask((ledger) =>
      events.filter((event) => isUnfinished(ledger, event) && this.mayRun(ledger, jobFor(event)!)),
    );
  }

  mayRun(ledger: Ledger, job: Job): boolean {
    if (this.#askedFor.has(job.key)) return true;
    return (this.nextTry(ledger, job) ?? Infinity) <= this.services.clock.now().getTime();
  }

  /**
   * When this engine may run the job: never, if that is left to a later one, and undefined if its tries
   * are spent. A device tries once each time it opens. Nodes seldom open, and are many, so they go by time.
   */
  nextTry(ledger: Ledger, job: Job): number | undefined {
    const failures = failuresOf(ledger, job.key);
    const last = failures.at(-1);
    if (!last) return -Infinity;
    const delayMs = RETRY_DELAYS_MS[failures.length - 1];
    if (delayMs === undefined) return undefined;
    if (this.services.store.leases) return startOf(last.at) + delayMs;
    return this.hasFailedHere(job) ? Infinity : -Infinity;
  }

  /**
   * Runs jobs on one node at a time, and resolves to false if another is at them. `isDue` saves
   * taking the lease for nothing. `run` must look again, since the last holder may have done them.
   */
  async leased(isDue: () => Promise<unknown>, run: () => Promise<unknown>): Promise<boolean> {
    const { exclusively } = this.services;
    if (!exclusively) await run();
    else if (await isDue()) return exclusively(this.stream, "jobs", run);
    return true;
  }

  /** Call it before each call to a step, so that one which leaves the device is on record. */
  async declare(
    purpose: Purpose,
    { destination }: Recipient,
    sent: readonly Event[],
  ): Promise<void> {
    if (destination === undefined) return;
    if (await this.submit(recordSending({ purpose, destination, sent }))) return;
    throw new AnnalsError("forgotten", "Its input has been forgotten, and so was not sent.");
  }

  async attempt<T>(
    work: (signal: AbortSignal) => Promise<T>,
    signal: AbortSignal,
  ): Promise<Attempted<T>> {
    const result = await attempt(work, this.services.learning.limits.replyMs, signal);
    if ("failure" in result) return { failure: shortReason(result.failure) };
    this.#failuresInARow = 0;
    return result;
  }

  /** Attempts the work, and records it if that fails. */
  async run<T>(
    call: Call,
    work: (signal: AbortSignal) => Promise<T>,
    signal: AbortSignal,
  ): Promise<Attempted<T>> {
    const result = await this.attempt(work, signal);
    if ("failure" in result) await this.fail(call, result.failure);
    return result;
  }

  async fail(call: Call, reason: string): Promise<void> {
    if (!(await this.submit(recordFailure(call, reason)))) return;
    this.#askedFor.delete(call.job.key);
    this.services.learning.failedJobs.add(`${this.stream}/${call.job.key}`);
    if (++this.#failuresInARow < MAX_FAILURES_IN_A_ROW) return;
    // Without the reason, which may quote what is forgotten later.
    const message = `${call.by} keeps failing, so the remaining jobs wait.`;
    this.#outage = new AnnalsError("model_unavailable", message);
  }

  get isStepDown(): boolean {
    return this.#outage !== undefined;
  }

  /** Throws once for each failure of a step that is down, so that the next job tries it again. */
  reportOutage(): void {
    const outage = this.#outage;
    this.#outage = undefined;
    if (outage) throw outage;
  }

  hasFailedHere(job: Job): boolean {
    return this.services.learning.failedJobs.has(`${this.stream}/${job.key}`);
  }

  forgetFailure(key: string): void {
    this.#askedFor.add(key);
    this.services.learning.failedJobs.delete(`${this.stream}/${key}`);
    this.#failuresInARow = 0;
  }
}
