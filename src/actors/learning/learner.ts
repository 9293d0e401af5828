import { subjectsOf } from "../../domain/erasure.ts";
import { type Event, is } from "../../domain/events.ts";
import type { Head } from "../../domain/head.ts";
import { isUnfinished, type Job, jobFor } from "../../domain/learning/jobs.ts";
import { conversationsTouched, roomToGrow } from "../../domain/learning/summary.ts";
import type { Ledger } from "../../domain/ledger.ts";
import type { Summariser } from "../../domain/ports/learning.ts";
import { typeTag } from "../../domain/tags.ts";
import { Checkpoint, type Projection, type ProjectionId } from "../../projections/checkpoint.ts";
import { inTurn } from "../../projections/in-turn.ts";
import { type LogView, PAGE } from "../../projections/log-view.ts";
import { JOBS_PREFIX } from "../../projections/scrubber.ts";
import { jobsOf } from "../services.ts";
import { Backlog, type Batch } from "./backlog.ts";
import { consolidate } from "./consolidate.ts";
import { distil } from "./distil.ts";
import { judgeMemories } from "./judge.ts";
import { shortlist } from "./shortlist.ts";
import { dueSummary, summarise } from "./summarise.ts";
import type { Workbench } from "./workbench.ts";

/** In a long backlog, the profile is refreshed whenever this many jobs have been run. */
const JOBS_PER_PASS = 200;
/** Time alone can make the profile due, so it is looked at this often while the scope is in use. */
const PROFILE_RECHECK_MS = 3_600_000;
/** Looking again at this many events costs less than a commit after every turn. */
const CHECKPOINT_EVERY = 32;

/**
 * Runs one scope's jobs. Its checkpoint only saves looking again at events whose jobs are done:
 * without it, the receipts in the log say the same, and no step is called.
 */
export class Learner implements Projection {
  readonly name: string;
  readonly bench: Workbench;
  readonly #id: ProjectionId;
  readonly #backlog = new Backlog();
  readonly #inTurn = inTurn();
  /** Jobs have been looked for up to here. */
  #scanned: number | undefined;
  /** The head at the last look. All that is held in memory goes by positions in that log. */
  #seen: Head | undefined;
  #isStale = false;
  readonly #onStale: () => void;
  /** Jobs that failed and will be tried again, by key, with their event's `seq`. */
  readonly #owed = new Map<string, { seq: number; nextTry: number }>();
  #jobsSincePass = 0;
  /** The latest event that bears on more than its own conversation. Most turns bring none. */
  #changedAt = 0;
  #lastPass: { changedAt: number; time: number } | undefined;
  /** For the conversation in hand, how many more messages need no look at its summary. */
  #room: { conversation: string; messages: number } | undefined;
  #waiting: (() => void)[] = [];

  /** It calls `onStale`, and does no more, if another log takes the place of the one that it has read. */
  constructor(bench: Workbench, onStale: () => void) {
    this.#onStale = onStale;
    this.bench = bench;
    this.name = JOBS_PREFIX + jobsOf(bench.services).join("+");
    this.#id = { store: bench.services.store, stream: bench.stream, name: this.name, version: 1 };
  }

  async step(signal: AbortSignal): Promise<Head | undefined> {
    try {
      return await this.#step(signal);
    } finally {
      for (const resolve of this.#waiting.splice(0)) resolve();
    }
  }

  nextStep(): Promise<void> {
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** How many messages and memories are waiting for a job. */
  async pending(): Promise<number> {
    while (!(await this.#scan())) await this.bench.services.breathe();
    return this.#backlog.size;
  }

  /** Whether an engine that is set up like this one would run the job by itself. */
  willRun(ledger: Ledger, job: Job): boolean {
    return jobsOf(this.bench.services).includes(job.kind) && this.bench.mayRun(ledger, job);
  }

  /** Puts the job of a message or a memory back in line, however often it has failed. */
  requeue(key: string, event: Event): void {
    if (!jobsOf(this.bench.services).some((kind) => kind === jobFor(event)?.kind)) return;
    this.bench.forgetFailure(key);
    this.#backlog.add(event);
  }

  async #step(signal: AbortSignal): Promise<Head | undefined> {
    const { summariser, batchSize, imports } = this.bench.services.learning;
    const hasJobs = jobsOf(this.bench.services).length > 0;
    const head = hasJobs ? await this.#scan() : (await this.#inTurn(() => this.#view())).head;
    if (head && this.#isStale) return { ...head, seq: 0 };
    if (!head || !hasJobs) return head;

    const isImporting = [...imports].some(({ stream }) => stream === this.bench.stream);
    // Caught up with nothing, so that the stream stays due.
    if (isImporting && !this.#backlog.hasLiveJobs) return { ...head, seq: 0 };

    const batch = this.#backlog.next(batchSize);
    // The profile is read on every turn, so it does not wait for summaries.
    const jobsPerPass = batch?.kind === "summarise" ? 1 : JOBS_PER_PASS;
    if (summariser && (!batch || this.#jobsSincePass >= jobsPerPass)) {
      if (!(await this.#consolidate(summariser, signal))) return undefined;
    }
    if (batch) await this.#run(batch, signal);
    this.bench.reportOutage();
    return batch ? undefined : this.#rest(head);
  }

  /** Resolves to false if another node is at this scope's jobs. */
  async #consolidate(summariser: Summariser, signal: AbortSignal): Promise<boolean> {
    const { bench } = this;
    this.#jobsSincePass = 0;
    const now = this.bench.services.clock.now().getTime();
    const last = this.#lastPass;
    if (last?.changedAt === this.#changedAt && now - last.time < PROFILE_RECHECK_MS) return true;
    const pass = { changedAt: this.#changedAt, time: now };
    const isDone = await bench.leased(
      async () => shortlist(bench, await bench.view(), false),
      () => consolidate(bench, summariser, signal),
    );
    if (isDone) this.#lastPass = pass;
    return isDone;
  }

  async #run(batch: Batch, signal: AbortSignal): Promise<void> {
    const { bench } = this;
    const { extractor, judge } = bench.services.learning;
    if (batch.kind === "summarise") return this.#summarise(batch.conversation, signal);
    const stillDue = async () => bench.stillDue(await bench.view(), batch.seqs);
    await bench.leased(
      async () => (await stillDue()).length > 0,
      async () => {
        if (batch.kind === "distil" && extractor)
          await distil(bench, extractor, batch.seqs, signal);
        if (batch.kind === "judge" && judge) await judgeMemories(bench, judge, batch.seqs, signal);
      },
    );

    // A job that was not reached, or whose result was dropped, keeps its place.
    const left = await stillDue();
    const ended = batch.seqs.filter((seq) => !left.some((event) => event.seq === seq));
    for (const seq of ended) this.#backlog.remove(seq);
    this.#jobsSincePass += ended.length;
  }

  async #summarise(conversation: string, signal: AbortSignal): Promise<void> {
    const { summariser } = this.bench.services.learning;
    const { head } = await this.bench.view();
    this.#room = undefined;
    // Removed first, so that a change which lands meanwhile puts it back.
    this.#backlog.removeConversation(conversation);
    let isDone = false;
    try {
      isDone = await this.bench.leased(
        () => dueSummary(this.bench, conversation),
        async () => summariser && summarise(this.bench, summariser, conversation, signal),
      );
    } finally {
      if (!isDone) this.#backlog.addConversation(conversation);
    }
    // An erasure may have cost it its result.
    const view = await this.bench.view();
    if (view.head.erasure !== head.erasure) this.#backlog.addConversation(conversation);
    else if (this.#backlog.isEmpty) {
      this.#room = {
        conversation,
        messages: await view.ask((ledger) => roomToGrow(ledger, conversation)),
      };
    }
  }

  /** Looks for jobs in one more page of the log. Resolves to the head once it has reached it. */
  #scan(): Promise<Head | undefined> {
    return this.#inTurn(async () => {
      const after = (this.#scanned ??= (await Checkpoint.read(this.#id)).parts[0]?.through ?? 0);
      const view = await this.#view();
      if (this.#isStale) return view.head;
      const events = after < view.head.seq ? await view.page({ after, ...PAGE }) : [];
      this.#changedAt = events.findLast((event) => !isRoutine(event))?.seq ?? this.#changedAt;
      await this.#findJobs(view, [...(await this.#dueAgain(view)), ...events]);
      if (this.bench.services.learning.summariser) await this.#findSummaries(view, events);
      this.#scanned = events.at(-1)?.seq ?? view.head.seq;
      return this.#scanned >= view.head.seq ? view.head : undefined;
    });
  }

  /** A database that fails over can lose its last writes, and give their positions to others. */
  async #view(): Promise<LogView> {
    const view = await this.bench.view();
    const [seen, { head }] = [this.#seen, view];
    if (seen && seen.seq > 0 && !this.#isStale) {
      const { store, stream } = this.#id;
      const [then] =
        seen.seq === head.seq ? [head] : await store.log.lookUp(stream, { seqs: [seen.seq] });
      this.#isStale = then?.hash !== seen.hash;
      if (this.#isStale) this.#onStale();
    }
    this.#seen = head;
    return view;
  }

  /** The messages and memories whose failed jobs have waited long enough. */
  #dueAgain(view: LogView): Promise<Event[]> {
    const now = this.bench.services.clock.now().getTime();
    const due = [...this.#owed.values()].filter(({ nextTry }) => nextTry <= now);
    return view.at(due.map(({ seq }) => seq).toSorted((a, b) => a - b));
  }

  async #findJobs(view: LogView, events: readonly Event[]): Promise<void> {
    const kinds = jobsOf(this.bench.services);
    const unfinished = await view.ask((ledger) =>
      events
        .flatMap((event) =>
          is(event, "job.failed") ? subjectsOf(ledger, event.from?.[0] ?? "") : [event],
        )
        .flatMap((event) => {
          const job = jobFor(event);
          if (!job || !kinds.includes(job.kind) || !isUnfinished(ledger, event)) return [];
          const nextTry = this.bench.nextTry(ledger, job);
          return [{ event, job, nextTry, isDue: this.willRun(ledger, job) }];
        }),
    );
    for (const event of events) {
      if (is(event, "job.finished") || is(event, "job.failed")) this.#owed.delete(event.key ?? "");
      else if (this.#owed.size > 0) this.#owed.delete(jobFor(event)?.key ?? "");
    }
    for (const { event, job, nextTry, isDue } of unfinished) {
      if (isDue) this.#backlog.add(event);
      else if (nextTry !== undefined) this.#owed.set(job.key, { seq: event.seq, nextTry });
    }
  }

  async #findSummaries(view: LogView, events: readonly Event[]): Promise<void> {
    const room = this.#room;
    const telling = events.filter(
      (event) =>
        !(room && isRoutine(event) && event.parent === room.conversation && --room.messages > 0),
    );
    const touched = await this.bench.ask(view, (memories, ledger) =>
      telling.flatMap((event) => conversationsTouched(ledger, event, memories)),
    );
    const hasErasure = events.some((event) => is(event, "subjects.forgotten"));
    const bereft = hasErasure && view.head.named ? await withErasedSummary(view) : [];
    for (const key of [...touched, ...bereft]) this.#backlog.addConversation(key);
  }

  /** Stops short of the first job that is owed, which keeps the stream due. */
  async #rest(head: Head): Promise<Head | undefined> {
    const checkpoint = await Checkpoint.read(this.#id);
    if (checkpoint.head.seq !== head.seq) return undefined;
    const through = [...this.#owed.values()].reduce(
      (first, { seq }) => Math.min(first, seq - 1),
      head.seq,
    );
    if (through >= (checkpoint.parts[0]?.through ?? 0) + CHECKPOINT_EVERY) {
      await checkpoint.advance([{ after: 0, through, bytes: 0, messages: 0, memories: 0 }]);
    }
    return { ...head, seq: through };
  }
}

/** A new message, the receipt of a job, or the record of a call. */
const isRoutine = (event: Event): boolean =>
  is(event, "job.finished") ||
  is(event, "text.sent") ||
  (is(event, "message.observed") && !event.revision);

/** The conversations whose last summary was erased. */
async function withErasedSummary(view: LogView): Promise<Set<string>> {
  const keys = new Set<string>();
  for await (const page of view.scan({ tag: typeTag("conversation.summarised") })) {
    for (const { body, from: [key = ""] = [] } of page) {
      if (body) keys.delete(key);
      else keys.add(key);
    }
  }
  return keys;
}
