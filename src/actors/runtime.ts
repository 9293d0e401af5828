import { createActor, waitFor } from "xstate";
import { nothingToWrite } from "../domain/commands/decision.ts";
import { type AnnalsError, closed, toAnnalsError } from "../domain/errors.ts";
import type { ScopeKeys } from "../domain/keys.ts";
import type { Clock } from "../domain/ports/clock.ts";
import type { ScopeProjections } from "../projections/scope-projections.ts";
import { type EngineActor, engineMachine, type Resources, scopeIn } from "./engine.ts";
import type { Learner } from "./learning/learner.ts";
import { discardStaged } from "./merging/discard-staged.ts";
import type { ScopeActor } from "./scope.ts";
import { isOnDuty, type Services } from "./services.ts";
import { holding } from "./tabs/holds.ts";
import type { Command } from "./transaction.ts";
import { flush, hasStoodDown, nextJobStep, pagesOfStreams, sweep } from "./upkeep.ts";
import { unsettledStreams, writesEnded } from "./upkeep.ts";

export type Timers = Required<Pick<Clock, "setTimeout" | "clearTimeout">>;

/** The running machines, behind promises. */
export class Runtime {
  readonly #engine: EngineActor;
  /** A follower asks the leader first, and does itself only what the leader could not. */
  readonly #leader;
  #hasIdled = false;

  private constructor(engine: EngineActor, timers: Timers) {
    this.#engine = engine;
    const { leadership, newId } = this.services;
    this.#leader = leadership && {
      flush: leadership.atLeader("flush", (stream: string) => flush(this.#scope(stream))),
      nextJobStep: leadership.atLeader("nextJobStep", (stream: string, isFirst: boolean) =>
        nextJobStep(this.#scope(stream), { isFirst }),
      ),
      // A slow write would lose every race with the leader's jobs, so the leader's writer waits.
      writing: holding<[string, ScopeKeys]>(
        { leadership, timers, newId },
        "writing",
        async ([stream, keys], released) =>
          this.#submit(stream, keys, async () => nothingToWrite(await released), false),
      ),
      importing: holding<string>({ leadership, timers, newId }, "importing", (stream, released) =>
        this.#importing(stream, () => released),
      ),
    };
  }

  /** @internal Its types would bring XState's into a host's, and those fail the strictest settings. */
  static async start(acquire: () => Promise<Resources>, timers: Timers): Promise<Runtime> {
    const engine = createActor(engineMachine, {
      input: { acquire, timers },
      clock: timers,
    }).start();
    const { context } = await waitFor(
      engine,
      (state) => state.matches("ready") || state.matches("closed"),
    );
    if (context.failure) throw context.failure;
    return new Runtime(engine, timers);
  }

  /** Throws once the engine is closing, so that every call fails in the same way. */
  get services(): Services {
    const state = this.#engine.getSnapshot();
    if (!state.matches("ready") || !state.context.resources) throw closed();
    return state.context.resources.services;
  }

  /** Whether reads answer from what is loaded. A host that has waited for `idle()` wants it all. */
  get isHurried(): boolean {
    return this.services.answersEarly && !this.#hasIdled;
  }

  /** Where reads do not wait for loading, it begins before the first one. */
  expect(stream: string): void {
    const state = this.#engine.getSnapshot();
    if (state.matches("ready") && this.services.answersEarly) this.#scope(stream);
  }

  /** For an engine that sweeps nothing else: finishes the scrubs and alarms of packages' scopes. */
  sweepRecords(): void {
    this.#engine.send({ type: "sweepRecords" });
  }

  submit<Reply>(stream: string, keys: ScopeKeys, command: Command<Reply>, { scrubs = false } = {}) {
    const submit = () => this.#submit(stream, keys, command, scrubs);
    return this.#leader?.writing([stream, keys], submit) ?? submit();
  }

  projections(stream: string): ScopeProjections {
    return this.#scope(stream).getSnapshot().context.projections;
  }

  /** @internal As `start` is. */
  learner(stream: string): Learner {
    return this.#scope(stream).getSnapshot().context.learner;
  }

  /** Runs the scope's jobs until `isDone`, or until they have all finished or failed. */
  async work(stream: string, isDone: () => Promise<boolean>): Promise<void> {
    for (let isFirst = true; !isOnDuty(this.services); isFirst = false) {
      if (await isDone()) return;
      if (!(await this.#leader?.nextJobStep(stream, isFirst))) break;
    }
    await this.workHere(stream, isDone);
  }

  /** The same without the leader, for jobs that only this engine has put in line. */
  async workHere(stream: string, isDone: () => Promise<boolean>): Promise<void> {
    let hurried: ScopeActor | undefined;
    while (!(await isDone())) {
      const scope = this.#scope(stream);
      if (!(await nextJobStep(scope, { isFirst: scope !== hurried }))) return;
      hurried = scope;
    }
  }

  /** Jobs on what it imports wait for its end: only then is it known what is newest. */
  importing<T>(stream: string, run: () => Promise<T>): Promise<T> {
    return this.#importing(stream, () => this.#leader?.importing(stream, run) ?? run());
  }

  /** Keeps the scope loaded, and wakes its projectors if what was read was not up to date. */
  noteRead(stream: string, isBehind: boolean): void {
    this.#engine.getSnapshot().context.scopes.get(stream)?.send({ type: "read", isBehind });
  }

  async idle(): Promise<void> {
    const { services } = this;
    const loaded = this.#engine.getSnapshot().context.scopes;
    this.#hasIdled = true;
    for (const [stream, scope] of loaded) await this.#flushLoaded(stream, scope);
    await sweep(services, async (stream) => {
      // One that was flushed just now and is still due has failed, and is not tried twice.
      if (loaded.get(stream)?.getSnapshot().status !== "active") await this.#flush(stream);
    });
    this.#assertOpen();
  }

  /** Resolves when one stream's projections and jobs have caught up or failed. */
  async catchUp(stream: string): Promise<void> {
    await this.#flush(stream);
  }

  /** Lets go of all that is held in memory for a stream whose log was replaced. */
  async unload(stream: string): Promise<void> {
    const scope = this.#scope(stream);
    while (!scope.getSnapshot().matches("idle")) await writesEnded(scope);
    this.#engine.send({ type: "scope.replaced", stream });
  }

  /** Clears what no keys can name: scopes forgotten whole and not yet scrubbed, and killed restores. */
  async scrubForgottenScopes(match: ScopeKeys): Promise<void> {
    const { services } = this;
    for await (const stream of unsettledStreams(services)) {
      const head = await services.store.log.head(stream);
      if (head && !head.named) await this.projections(stream).scrubber.finish();
    }
    await discardStaged(services.store.log, match);
    await services.store.log.purge();
  }

  /** A scope that cannot be rebuilt does not keep the others from it. */
  async rebuild(): Promise<void> {
    let firstFault: AnnalsError | undefined;
    const { log, recordTables } = this.services.store;
    await recordTables?.restoreMissing();
    for await (const stream of pagesOfStreams((page) => log.streams(page))) {
      const fault = await this.projections(stream)
        .drop()
        .then(async () => (await this.#flush(stream)).fault, toAnnalsError);
      firstFault ??= fault;
    }
    await this.services.recent?.rebuild();
    if (firstFault) throw firstFault;
    if (recordTables)
      await (await import("./records/adoption-survey.ts")).assertNoDifferences(this.services);
  }

  async close(): Promise<void> {
    if (this.#engine.getSnapshot().matches("ready")) this.#engine.send({ type: "close" });
    const { context } = await waitFor(this.#engine, (state) => state.matches("closed"));
    if (context.failure) throw context.failure;
  }

  #submit<Reply>(stream: string, keys: ScopeKeys, command: Command<Reply>, scrubs: boolean) {
    return new Promise<Reply>((resolve, reject) => {
      const request = { command, keys, scrubs, resolve, reject };
      this.#scope(stream).send({ type: "command", request });
    });
  }

  async #importing<T>(stream: string, run: () => Promise<T>): Promise<T> {
    const { learning, exclusively } = this.services;
    const { imports } = learning;
    const running = { stream };
    imports.add(running);
    try {
      // The lease keeps other nodes' sweeps away. If another import has it, this one goes on without.
      let result: Promise<T> | undefined;
      await exclusively?.(stream, "import", () => (result = run()));
      return await (result ?? run());
    } finally {
      imports.delete(running);
      this.noteRead(stream, true);
    }
  }

  /** A scope that makes way for others before it has finished is loaded again. */
  async #flush(stream: string): Promise<ScopeProjections> {
    for (;;) {
      const scope = this.#scope(stream);
      await this.#flushLoaded(stream, scope);
      const { status, context } = scope.getSnapshot();
      if (status === "active") return context.projections;
    }
  }

  async #flushLoaded(stream: string, scope: ScopeActor): Promise<void> {
    do {
      await writesEnded(scope);
      if (!isOnDuty(this.services)) await this.#leader?.flush(stream);
      await flush(scope);
    } while (scope.getSnapshot().status === "active" && hasStoodDown(scope));
  }

  #scope(stream: string): ScopeActor {
    this.#assertOpen();
    return scopeIn(this.#engine, stream);
  }

  #assertOpen(): void {
    if (!this.#engine.getSnapshot().matches("ready")) throw closed();
  }
}
